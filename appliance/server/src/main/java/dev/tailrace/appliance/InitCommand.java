package dev.tailrace.appliance;

import dev.tailrace.appliance.certificates.CertificateAuthority;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "init",
        description = "Makes a new appliance, with its certificate authority and its first user.",
        footer = {"%nExample:", "  tailrace-appliance init --data-dir data --admin admin@example.com"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InitCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--data-dir", required = true, paramLabel = "DIR", description = "A new or empty folder.")
    Path dataDir;

    @Option(names = "--admin", required = true, paramLabel = "EMAIL", description = "The first user.")
    String admin;

    @Mixin
    final PasswordInput password;

    @Option(
            names = "--name",
            arity = "1..*",
            paramLabel = "HOST",
            description = "A further name or address under which the appliance is reached.")
    List<String> names = new ArrayList<>();

    InitCommand(InputStream stdin) {
        password = new PasswordInput(stdin);
    }

    @Override
    public Integer call() throws IOException {
        Appliance.init(dataDir, password.admin(admin, spec.commandLine()), names, Clock.systemUTC());
        spec.commandLine()
                .getOut()
                .printf(
                        "Made an appliance in %s. Clients trust it by %s.%n",
                        dataDir, dataDir.resolve(CertificateAuthority.CERTIFICATE_FILE));
        return 0;
    }
}
