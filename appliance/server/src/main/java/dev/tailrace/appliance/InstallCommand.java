package dev.tailrace.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.appliance.certificates.CertificateAuthority;
import dev.tailrace.appliance.certificates.ConsoleCertificate;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.host.Server;
import dev.tailrace.host.files.PrivateFiles;
import dev.tailrace.host.services.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "install",
        description = {
            "Makes the appliance a service of this machine, and starts it.",
            "Run it again to change a setting, or after an upgrade. It keeps all data."
        },
        sortOptions = false,
        footer = {"%nExample:", "  tailrace-appliance install --admin admin@example.com --name tailrace.example.com"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InstallCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--data-dir", paramLabel = "DIR", description = Installation.DATA_DIR_HELP)
    @Nullable
    Path dataDir;

    @Option(
            names = "--admin",
            paramLabel = "EMAIL",
            description = "The first user, unless the folder holds an appliance already.")
    @Nullable
    String admin;

    @Mixin
    final PasswordInput password;

    @Mixin
    final Serving serving = new Serving();

    InstallCommand(InputStream stdin) {
        password = new PasswordInput(stdin);
    }

    @Override
    public Integer call() throws InterruptedException {
        spec.commandLine().getOut().println(new Installation(Server.APPLIANCE).install(dataDir, this::prepare));
        return 0;
    }

    private void prepare(Path folder) throws IOException {
        CommandLine command = spec.commandLine();
        Serving.Stored settings = serving.over(folder, "0.0.0.0:8443");
        ListenAddress address = Serving.address(settings.listen(), command);
        Appliance.ConsolePort console = Serving.console(settings, command);
        if (console != null) {
            var unused = new ConsoleCertificate(console.chain(), console.key());
        }
        if (!DataFolder.holdsAppliance(folder)) {
            if (admin == null) {
                throw new ParameterException(
                        command, folder + " holds no appliance yet, so --admin must name its first user");
            }
            Appliance.init(folder, password.admin(admin, command), List.of(), Clock.systemUTC());
        } else if (admin != null) {
            command.getErr().println("The appliance has its users already, so --admin is left aside. See reset-admin.");
        }
        PrivateFiles.write(
                folder.resolve(DataFolder.SERVING_FILE), Sql.json(settings).getBytes(UTF_8));
        command.getOut()
                .printf(
                        "It listens on %s. Clients trust it by %s.%n",
                        address, folder.resolve(CertificateAuthority.CERTIFICATE_FILE));
    }
}
