package dev.tailrace.cli;

import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The process of the tailrace command. */
public final class TailraceMain {
    private TailraceMain() {}

    public static void main(String[] args) {
        // Only the appliance's CA is ever trusted, yet HttpsURLConnection would read the JDK's hundreds of roots.
        System.setProperty("javax.net.ssl.trustStore", "NONE");
        // Nor does any option have a type that picocli would look for by reflection.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.setProperty("picocli.disable.closures", "true");
        HeadStart.begin();
        String home = System.getProperty("tailrace.home");
        Context context = new Context(Terminal.ofProcess(), System.getenv(), home == null ? null : Path.of(home));
        Runtime.getRuntime().addShutdownHook(new Thread(context.terminal()::leave));
        Optional<ClassArchive> archive = ClassArchive.wanted();
        int status = new Tailrace(context).run(List.of(args));
        if (status == 0) {
            archive.ifPresent(ClassArchive::make);
        }
        System.exit(status);
    }
}
