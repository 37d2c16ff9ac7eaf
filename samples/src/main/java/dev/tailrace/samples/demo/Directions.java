package dev.tailrace.samples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.host.files.PrivateFiles;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.product.Product;
import java.io.IOException;
import java.nio.file.Path;

/** Tells the user how to reach the running demo. Its passwords go into private files, and not onto the screen. */
final class Directions {
    private Directions() {}

    static String write(Installation tailrace, PostgresDatabase shop, PostgresDatabase reporting) throws IOException {
        Product product = tailrace.product();
        Path password = save(tailrace.folder().resolve("admin-password"), product.password());
        Path pgpass = save(tailrace.folder().resolve("pgpass"), pgpassLine(shop) + "\n" + pgpassLine(reporting));
        return """

                The CLI and the console are signed in already. In another terminal:
                  %s
                  %s pipeline status %s
                  %s

                To sign in by hand, from the console or another client:
                  address   %s
                  CA        %s
                  user      %s
                  password  in %s

                The two databases:
                  %s
                  %s
                  %s
                """.formatted(
                        setVariable("TAILRACE_CONFIG_DIR", product.configFolder()),
                        quote(product.launcher("tailrace")),
                        Demo.PIPELINE,
                        quote(product.launcher(ConsoleWindow.PROGRAM)),
                        product.url(),
                        product.caFile(),
                        Product.ADMIN,
                        password,
                        setVariable("PGPASSFILE", pgpass),
                        psql(shop),
                        psql(reporting));
    }

    private static Path save(Path file, String text) throws IOException {
        PrivateFiles.write(file, (text + "\n").getBytes(UTF_8));
        return file;
    }

    private static String pgpassLine(PostgresDatabase database) {
        return database.host() + ":" + database.port() + ":*:" + database.user() + ":" + database.password();
    }

    private static String psql(PostgresDatabase database) {
        return "psql -h " + database.host() + " -p " + database.port() + " -U " + database.user() + " "
                + database.name();
    }

    private static String setVariable(String name, Path value) {
        return Machine.WINDOWS ? "set \"" + name + "=" + value + "\"" : "export " + name + "=" + quote(value);
    }

    private static String quote(Path path) {
        String text = path.toString();
        if (Machine.WINDOWS) {
            return '"' + text + '"';
        }
        return text.matches("[\\w/.-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
