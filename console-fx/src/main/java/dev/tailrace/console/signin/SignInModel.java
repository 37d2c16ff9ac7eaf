package dev.tailrace.console.signin;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Routes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceCa;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.Proxies;
import dev.tailrace.client.session.SavedSession;
import dev.tailrace.client.session.SessionFile;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import dev.tailrace.console.link.Link;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** A sign-in. No password is sent before the appliance's CA is known from earlier, given as a file, or confirmed. */
public final class SignInModel {
    public record Identity(String appliance, String user) {}

    /** With no client, the CA is yet to be confirmed, or else the password is temporary. */
    private record Outcome(X509Certificate ca, @Nullable ApplianceClient client, String user, boolean temporary) {}

    private record Restored(SavedSession saved, @Nullable Outcome signedIn) {}

    public final StringProperty address = new SimpleStringProperty("");
    public final StringProperty user = new SimpleStringProperty("");
    public final StringProperty password = new SimpleStringProperty("");

    /** PEM text from a file that the user chose, which replaces any CA that is remembered. */
    public final StringProperty givenCa = new SimpleStringProperty("");

    public final ObservableList<String> remembered = FXCollections.observableArrayList();

    /** A CA that waits for the user to compare its fingerprint. */
    public final ObjectProperty<X509Certificate> unconfirmed = new SimpleObjectProperty<>();

    /** Null while signed out. It does not change when an expired sign-in is renewed. */
    public final ObjectProperty<Identity> identity = new SimpleObjectProperty<>();

    /** Whether the password has proved to be temporary, so that the next attempt must replace it. */
    public final BooleanProperty temporary = new SimpleBooleanProperty();

    public final NewPasswordModel newPassword = new NewPasswordModel();
    public final Activity activity;

    private final Link link;
    private final SessionFile file;
    private final Proxies proxies;

    /** The CA of the present sign-in, with which that is renewed. */
    private @Nullable X509Certificate trusted;

    public SignInModel(Link link, SessionFile file, Proxies proxies) {
        this.link = link;
        this.file = file;
        this.proxies = proxies;
        activity = new Activity(link);
        // What was offered or given for one address says nothing of another.
        address.subscribe((was, now) -> {
            unconfirmed.set(null);
            givenCa.set("");
        });
        Stream.of(address, user, password).forEach(typed -> typed.subscribe((was, now) -> temporary.set(false)));
    }

    /** Fills in what is remembered, and signs in with it while it lasts. */
    public void restore() {
        activity.run(
                () -> {
                    SavedSession saved = file.read();
                    Session session = saved.session();
                    if (saved.appliance() == null
                            || session == null
                            || session.passwordTemporary()
                            || session.expiresAt().isBefore(Instant.now())) {
                        return new Restored(saved, null);
                    }
                    ApplianceAddress where = ApplianceAddress.parse(saved.appliance());
                    return new Restored(
                            saved,
                            saved.ca(where)
                                    .map(ca -> outcome(where, ca, session))
                                    .orElse(null));
                },
                restored -> {
                    remembered.setAll(restored.saved().trusted().keySet());
                    address.set(Objects.requireNonNullElse(restored.saved().appliance(), ""));
                    if (restored.saved().session() != null) {
                        user.set(restored.saved().session().user());
                    }
                    if (restored.signedIn() != null) {
                        enter(restored.signedIn());
                    }
                });
    }

    public void signIn() {
        attempt(trusted);
    }

    /** Goes on with the CA whose fingerprint the user has compared. */
    public void trust() {
        attempt(unconfirmed.get());
    }

    public void signOut() {
        link.call(client -> client.call(Routes.SIGN_OUT), ended -> {}, unreachable -> {});
        trusted = null;
        password.set("");
        identity.set(null);
        link.use(null);
        activity.run(
                () -> {
                    SavedSession saved = file.read().signedOut();
                    file.write(saved);
                    return saved;
                },
                saved -> remembered.setAll(saved.trusted().keySet()));
    }

    private void attempt(@Nullable X509Certificate confirmed) {
        if (address.get().isBlank() || user.get().isBlank() || password.get().isEmpty()) {
            activity.refuse("Something is missing.", "Give the appliance's address, your email and your password.");
            return;
        }
        String where = address.get().strip();
        String pem = givenCa.get();
        SignIn credentials = new SignIn(user.get().strip(), new Secret(password.get()));
        Secret next;
        try {
            next = temporary.get() ? newPassword.chosen() : null;
        } catch (FaultException e) {
            activity.fault.set(e.fault());
            return;
        }
        unconfirmed.set(null);
        activity.run(
                () -> signIn(
                        ApplianceAddress.parse(where),
                        pem.isEmpty() ? confirmed : Certificates.fromPem(pem, "the chosen file"),
                        credentials,
                        next),
                outcome -> {
                    if (outcome.client() != null) {
                        password.set("");
                        newPassword.clear();
                        givenCa.set("");
                        enter(outcome);
                    } else if (outcome.temporary()) {
                        temporary.set(true);
                    } else if (where.equals(address.get().strip())) {
                        unconfirmed.set(outcome.ca());
                    }
                });
    }

    private Outcome signIn(
            ApplianceAddress where, @Nullable X509Certificate chosen, SignIn credentials, @Nullable Secret next) {
        SavedSession saved = file.read();
        X509Certificate ca = chosen != null ? chosen : saved.ca(where).orElse(null);
        if (ca == null) {
            return new Outcome(ApplianceCa.unconfirmed(where, proxies), null, "", false);
        }
        try (ApplianceClient client = ApplianceClient.anonymous(where, ca, proxies)) {
            Session session = client.call(Routes.SIGN_IN, credentials);
            if (session.passwordTemporary()) {
                if (next == null) {
                    file.write(saved.signedIn(where, ca, session));
                    return new Outcome(ca, null, "", true);
                }
                try (ApplianceClient own = ApplianceClient.forUser(where, ca, proxies, session.token())) {
                    own.call(UserRoutes.CHANGE_PASSWORD, new PasswordChange(credentials.password(), next));
                }
                session = new Session(session.user(), session.token(), session.expiresAt());
            }
            file.write(saved.signedIn(where, ca, session));
            return outcome(where, ca, session);
        } catch (FaultException e) {
            if (chosen == null && e.fault().is(ClientFault.APPLIANCE_CERTIFICATE_UNTRUSTED)) {
                throw ClientFault.APPLIANCE_CA_CHANGED.exception(
                        "The CA of " + where + " has changed since the last sign-in, so nothing was sent.",
                        "If the appliance was really set up anew, choose its ca.pem as the CA file.");
            }
            throw e;
        }
    }

    private Outcome outcome(ApplianceAddress where, X509Certificate ca, Session session) {
        return new Outcome(ca, ApplianceClient.forUser(where, ca, proxies, session.token()), session.user(), false);
    }

    private void enter(Outcome outcome) {
        trusted = outcome.ca();
        link.use(Appliance.through(requireNonNull(outcome.client())));
        Identity now = new Identity(link.address(), outcome.user());
        if (!now.equals(identity.get())) {
            identity.set(now);
        }
    }
}
