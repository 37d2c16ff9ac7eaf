package dev.tailrace.cli.signin;

import dev.tailrace.api.Routes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.api.users.UserView;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.SecretLines;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceCa;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.files.SavedText;
import dev.tailrace.client.session.SavedSession;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Sign in to an appliance.",
            "The first time, give the appliance's CA with --ca or confirm its fingerprint. From then on no other CA"
                    + " is accepted at that address unless --ca names it."
        },
        footer = {
            "  tailrace login https://127.0.0.1:8443 --user admin@example.com --ca data/ca.pem",
            "  tailrace login https://127.0.0.1:8443 --user admin@example.com --password-stdin < password.txt"
        })
public final class Login extends Subcommand {

    @Parameters(arity = "0..1", paramLabel = "URL", description = "The appliance; by default the last one.")
    private @Nullable String url;

    @Option(
            names = {"-u", "--user"},
            paramLabel = "EMAIL",
            description = "Who signs in.")
    private @Nullable String user;

    @Option(names = "--password-stdin", description = "Read the password from the first line of standard input.")
    private boolean passwordOnStdin;

    @Option(
            names = "--token-stdin",
            description = "Use an API token from standard input, instead of a user and a password.")
    private boolean tokenOnStdin;

    @Option(names = "--ca", paramLabel = "FILE", description = "The ca.pem from the appliance's data folder.")
    private @Nullable Path caFile;

    @Override
    public void run(Context context) {
        Terminal terminal = context.terminal();
        SavedSession saved = context.sessionFile().read();
        String given = url == null ? saved.appliance() : url;
        if (given == null) {
            throw missing("The appliance's URL is missing.", "Give it, as in tailrace login https://HOST:8443.");
        }
        if (tokenOnStdin && (user != null || passwordOnStdin)) {
            throw missing("A token stands for a user and a password.", "Leave out --user and --password-stdin.");
        }
        if (!terminal.interactive() && !tokenOnStdin && (user == null || !passwordOnStdin)) {
            throw missing(
                    "There is no terminal to ask on.", "Pass both --user and --password-stdin, or --token-stdin.");
        }
        ApplianceAddress address = ApplianceAddress.parse(given);
        Optional<X509Certificate> known = saved.ca(address);
        X509Certificate ca = caFile != null
                ? Certificates.fromPem(SavedText.read(caFile), caFile.toString())
                : known.orElseGet(() -> confirmed(context, address));
        ApplianceClient client = ApplianceClient.anonymous(address, ca, context.proxies());
        try {
            // Before anybody types a password for it.
            client.call(Routes.HEALTH);
        } catch (FaultException e) {
            if (caFile == null && known.isPresent() && e.fault().is(ClientFault.APPLIANCE_CERTIFICATE_UNTRUSTED)) {
                throw ClientFault.APPLIANCE_CA_CHANGED.exception("The CA has changed since the last sign-in. "
                        + e.fault().message());
            }
            throw e;
        }
        Session session = tokenOnStdin ? byToken(context, address, ca) : byPassword(context, client, ca);
        context.sessionFile().write(saved.signedIn(address, ca, session));
        if (known.isPresent() && !known.get().equals(ca)) {
            terminal.note("The CA in " + caFile + " replaces the one that was trusted at this address.");
        }
        terminal.result("Signed in to " + address + " as " + session.user() + ".");
    }

    private Session byPassword(Context context, ApplianceClient client, X509Certificate ca) {
        Terminal terminal = context.terminal();
        SecretLines secrets = new SecretLines(terminal);
        SignIn credentials = new SignIn(user == null ? terminal.ask("Email:") : user, secrets.next("password"));
        Session session = client.call(Routes.SIGN_IN, credentials);
        if (!session.passwordTemporary()) {
            return session;
        }
        if (!terminal.interactive()) {
            terminal.note("That password is temporary. Before anything else, choose another with tailrace password.");
            return session;
        }
        terminal.note("That password is temporary. Choose your own.");
        ApplianceClient.forUser(client.address(), ca, context.proxies(), session.token())
                .call(UserRoutes.CHANGE_PASSWORD, new PasswordChange(credentials.password(), secrets.newPassword()));
        return new Session(session.user(), session.token(), session.expiresAt());
    }

    private static Session byToken(Context context, ApplianceAddress address, X509Certificate ca) {
        Secret token = new Secret(
                new SecretLines(context.terminal()).next("token").reveal().strip());
        if (!token.reveal().matches("[\\w-]+")) {
            throw missing("That is not an API token.", "Give the line that tailrace token create printed.");
        }
        UserView owner =
                ApplianceClient.forUser(address, ca, context.proxies(), token).call(UserRoutes.WHO_AM_I);
        // When it ends is the appliance's to say.
        return new Session(owner.email(), token, Instant.parse("9999-12-31T00:00:00Z"));
    }

    private static FaultException missing(String what, String remedy) {
        return ClientFault.WRONG_USAGE.exception(what, remedy);
    }

    private static X509Certificate confirmed(Context context, ApplianceAddress address) {
        Terminal terminal = context.terminal();
        X509Certificate ca = ApplianceCa.unconfirmed(address, context.proxies());
        String fingerprint = Certificates.fingerprint(ca);
        if (terminal.interactive()) {
            terminal.note(address + " presents a CA that is not known here yet:");
            terminal.note("  " + ca.getSubjectX500Principal().getName());
            terminal.note("  SHA-256 " + fingerprint);
            terminal.note("On the appliance, keytool -printcert -file DATA-DIR/ca.pem shows the right one.");
            if (terminal.agrees("Is it the same?")) {
                return ca;
            }
        }
        throw ClientFault.APPLIANCE_CA_UNCONFIRMED.exception(
                "The CA of " + address + ", with SHA-256 " + fingerprint + ", is not confirmed, so nothing was sent.");
    }
}
