package dev.tailrace.appliance;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.appliance.audit.Deed;
import dev.tailrace.appliance.backups.Backups;
import dev.tailrace.appliance.letterbox.Letterbox;
import dev.tailrace.appliance.letterbox.Order;
import dev.tailrace.appliance.releases.Bundle;
import dev.tailrace.appliance.releases.Downloads;
import dev.tailrace.appliance.releases.Manifest;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.users.NewUser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The commands that look after an appliance from its own machine, whether or not it is running. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class HostCommands {
    private static final String PASSPHRASE = "TAILRACE_BACKUP_PASSPHRASE";
    private static final int SHORTEST_PASSPHRASE = 12;

    private HostCommands() {}

    abstract static class OnFolder implements Callable<Integer> {
        @Spec
        CommandSpec spec;

        @Option(names = "--data-dir", required = true, paramLabel = "DIR", description = "The appliance's data folder.")
        Path dataDir;

        /** Returns what to tell the user. */
        abstract String run() throws IOException, InterruptedException;

        @Override
        public Integer call() throws IOException, InterruptedException {
            spec.commandLine().getOut().println(run());
            return 0;
        }
    }

    @Command(
            name = "backup",
            description = "Writes an encrypted copy of the appliance, running or not. The passphrase is in "
                    + PASSPHRASE + ".",
            footer = {"%nExample:", "  tailrace-appliance backup --data-dir data --out appliance.backup"})
    static final class Backup extends OnFolder {
        @Option(names = "--out", required = true, paramLabel = "FILE", description = "Where to write it.")
        Path out;

        @Override
        String run() throws InterruptedException {
            Backups.write(dataDir, out, passphrase(SHORTEST_PASSPHRASE));
            return "Wrote " + out + ". It cannot be restored without its passphrase.";
        }
    }

    @Command(
            name = "restore",
            description = "Makes the appliance of a backup again, in a new or empty folder. The passphrase is in "
                    + PASSPHRASE + ".",
            footer = {"%nExample:", "  tailrace-appliance restore --data-dir data --from appliance.backup"})
    static final class Restore extends OnFolder {
        @Option(names = "--from", required = true, paramLabel = "FILE", description = "The backup.")
        Path from;

        @Override
        String run() {
            Backups.restore(dataDir, from, passphrase(1));
            return "Restored the appliance in " + dataDir + ". Run it at its former address, and its agents reconnect."
                    + " They remove any pipeline that was made after the backup.";
        }
    }

    @Command(
            name = "reset-admin",
            description =
                    "Lets a locked-out admin back in: gives a user, new or not, the role admin and a new password.",
            footer = {"%nExample:", "  tailrace-appliance reset-admin --data-dir data --admin admin@example.com"})
    static final class ResetAdmin extends OnFolder {
        @Option(names = "--admin", required = true, paramLabel = "EMAIL", description = "The user.")
        String admin;

        @Mixin
        final PasswordInput password;

        ResetAdmin(InputStream stdin) {
            password = new PasswordInput(stdin);
        }

        @Override
        String run() throws IOException, InterruptedException {
            var letterbox = new Letterbox(DataFolder.locate(dataDir));
            NewUser user = password.admin(admin, spec.commandLine());
            boolean done = letterbox.await(letterbox.post(Order.toLetIn(user)));
            return user.email() + " can sign in as an admin" + (done ? "." : " once the appliance has started.");
        }
    }

    @Command(
            name = "import-bundle",
            description = "Verifies an air-gap bundle, with no network, and has the appliance serve its installers.",
            footer = {
                "%nExample:",
                "  tailrace-appliance import-bundle --data-dir data --from tailrace-1.0.0-bundle.tar"
            })
    static final class ImportBundle extends OnFolder {
        @Option(names = "--from", required = true, paramLabel = "FILE", description = "The bundle.")
        Path from;

        @Option(
                names = "--key",
                paramLabel = "FILE",
                description =
                        "The public key that it must be signed with. Default: the one that came with the appliance's installer.")
        Path key = Path.of(System.getProperty("tailrace.home", ""), "share", "release-key.pem");

        @Override
        String run() {
            Path root = DataFolder.locate(dataDir);
            Manifest manifest = new Downloads(root).replaceWith(from, Bundle.key(key));
            new Letterbox(root)
                    .post(Order.toRecord(
                            new Deed("import-bundle", from.toAbsolutePath().toString(), manifest.version())));
            return "Verified and imported release " + manifest.version() + ", of "
                    + manifest.files().size() + " files.";
        }
    }

    private static Secret passphrase(int shortest) {
        String passphrase = System.getenv().getOrDefault(PASSPHRASE, "");
        if (passphrase.length() < shortest) {
            throw HostFault.BACKUP_PASSPHRASE_MISSING.exception(PASSPHRASE
                    + (passphrase.isEmpty() ? " is not set." : " has fewer than " + shortest + " characters."));
        }
        return new Secret(passphrase);
    }
}
