package dev.tailrace.console.signin;

import dev.tailrace.client.Certificates;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.FileChoices;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import java.security.cert.X509Certificate;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The first page, and the card that renews an expired sign-in. */
public final class SignInView {
    private SignInView() {}

    public static Node page(SignInModel model, FileChoices files) {
        ComboBox<String> address = new ComboBox<>(model.remembered);
        address.setEditable(true);
        Controls.bind(address.getEditor(), model.address, "").setAccessibleText("Appliance");
        address.setValue(model.address.get());
        address.setPromptText("https://tailrace.example.com:8443");
        Button caFile = Controls.flat(
                "", Feather.FILE, () -> files.read("The appliance's ca.pem", model.activity, model.givenCa::set));
        caFile.textProperty().bind(model.givenCa.map(pem -> pem.isEmpty() ? "Use a CA file…" : "CA file chosen"));
        VBox form = Layout.column(
                Controls.field(
                        "Appliance", address, "Its address. Those that you have signed in to before are in the list."),
                Controls.field("Email", Controls.text(model.user, ""), ""),
                password(model),
                Banners.faultOf(model.activity),
                Layout.row(
                        caFile,
                        Layout.spacer(),
                        Controls.busy(model.activity),
                        Controls.primary("Sign in", null, model::signIn)));
        VBox card = Layout.styled(
                new VBox(
                        Layout.lines(Texts.brand(), Texts.muted("Sign in to your appliance.")),
                        Layout.when(model.unconfirmed.isNull(), form),
                        Layout.showing(model.unconfirmed, ca -> confirmation(model, ca))),
                "dialog",
                "narrow");
        card.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        return Layout.styled(new VBox(card, Controls.help()), "backdrop");
    }

    public static Region renewal(SignInModel model) {
        return Layout.styled(
                new VBox(
                        Texts.label("Sign in again", "dialog-title"),
                        Texts.paragraph(
                                "The sign-in of " + model.user.get() + " has expired. What you were doing is kept."),
                        password(model),
                        Banners.faultOf(model.activity),
                        Layout.row(
                                Layout.spacer(),
                                Controls.busy(model.activity),
                                Controls.enabled(
                                        model.activity.busy.not(), Controls.button("Sign out", null, model::signOut)),
                                Controls.primary("Sign in", null, model::signIn))),
                "dialog",
                "narrow");
    }

    private static Node password(SignInModel model) {
        Node replacement = Layout.column(
                Texts.paragraph("That password is temporary. Choose your own."), newPassword(model.newPassword));
        model.temporary.subscribe((was, now) -> Layout.focusFirst(replacement));
        VBox fields = Layout.column(
                Controls.field("Password", Controls.password(model.password), ""),
                Layout.when(model.temporary, replacement));
        fields.addEventHandler(ActionEvent.ACTION, event -> model.signIn());
        return fields;
    }

    public static Node newPassword(NewPasswordModel model) {
        return Layout.evenly(
                Controls.field("New password", Controls.password(model.first), "At least 8 characters."),
                Controls.field("The same again", Controls.password(model.again), ""));
    }

    private static Node confirmation(SignInModel model, X509Certificate ca) {
        VBox confirmation = Layout.column(
                Texts.heading("Is this your appliance?"),
                Texts.paragraph("This is the first contact with " + model.address.get()
                        + ". Your password has not been sent. Its certificate authority has this SHA-256 fingerprint:"),
                Texts.paragraph(Texts.inTwoLines(Certificates.fingerprint(ca)), "fingerprint"),
                Texts.muted("The appliance logs the right one each time it starts."),
                Layout.row(
                        Layout.spacer(),
                        Controls.button("Cancel", null, () -> model.unconfirmed.set(null)),
                        Controls.primary("It matches, sign in", null, model::trust)));
        Layout.focusFirst(confirmation);
        return confirmation;
    }
}
