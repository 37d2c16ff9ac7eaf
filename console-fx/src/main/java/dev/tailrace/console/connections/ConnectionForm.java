package dev.tailrace.console.connections;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Field;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.connections.ConnectionModel.Keeping;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.FileChoices;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Control;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The form of a connection, made from its engine's description alone. */
public final class ConnectionForm {
    private ConnectionForm() {}

    /** Enter in a field submits. */
    public static Node of(ConnectionModel model, List<EngineDescriptor> engines, FileChoices files, Runnable submit) {
        HBox identity = Layout.evenly(
                Controls.field(
                        "Name",
                        Controls.text(model.name, "shop"),
                        "What pipelines call it: letters, digits, dots, hyphens and underscores."),
                Controls.field("Engine", Controls.choice(model.engine, engines, EngineDescriptor::title), ""));
        VBox form = Layout.column(
                Controls.enabled(model.stored.not(), identity),
                Layout.showing(model.engine, engine -> fields(model, engine, files)));
        form.addEventHandler(ActionEvent.ACTION, event -> {
            if (event.getTarget() instanceof TextField) {
                submit.run();
            }
        });
        return form;
    }

    /** The checklist of the last test, or what stands in its place. */
    public static Node result(ConnectionModel model, Node untested) {
        return Layout.column(
                Banners.faultOf(model.activity),
                Layout.when(model.activity.busy, Banners.loading("Testing from the agent…")),
                Layout.when(
                        model.report.isNull().and(model.activity.busy.not()).and(model.activity.fault.isNull()),
                        untested),
                Layout.showing(model.report, ConnectionForm::report));
    }

    /** What came of a test. */
    public static Node report(TestReport report) {
        long failed = report.checks().stream().filter(Check::blocks).count();
        String how = "Tested as "
                + report.roles().stream()
                        .map(role -> role.name().toLowerCase(Locale.ROOT))
                        .collect(joining(" and ")) + " from agent " + report.agent() + ".";
        return Layout.column(
                report.passed()
                        ? Banners.of(Tone.SUCCESS, "Every requirement is met.", how)
                        : Banners.of(Tone.DANGER, Figures.count(failed, "check") + " failed.", how),
                Banners.checklist(report.checks()));
    }

    private static Node fields(ConnectionModel model, EngineDescriptor engine, FileChoices files) {
        List<Region> fields = new ArrayList<>();
        Predicate<Field> essential = field -> field.required() || field.locates() || field.bindsPassword();
        engine.fields().stream()
                .filter(essential)
                .sorted(Comparator.comparing(ConnectionForm::isUser))
                .forEach(field -> fields.add(field(model, field, files)));
        // The password and where it is kept share a row.
        if (fields.size() % 2 == 1) {
            fields.add(new Region());
        }
        fields.addAll(password(model, engine, files));
        engine.fields().stream().filter(essential.negate()).forEach(field -> fields.add(field(model, field, files)));
        VBox rows = Layout.column();
        for (int index = 0; index < fields.size(); index += 2) {
            rows.getChildren()
                    .add(Layout.evenly(
                            fields.get(index), index + 1 < fields.size() ? fields.get(index + 1) : new Region()));
        }
        return rows;
    }

    private static List<Region> password(ConnectionModel model, EngineDescriptor engine, FileChoices files) {
        // An engine with no user has a key or a token in a password's place.
        String what = engine.fields().stream().anyMatch(ConnectionForm::isUser) ? "Password" : "Key or secret";
        String kept = "The appliance stores it encrypted, and gives it to the agent alone.";
        Button file = fromFile(what, "Forget what was read", model, model.key, files);
        PasswordField password = Controls.bind(new PasswordField(), model.password, "");
        password.promptTextProperty().bind(model.passwordHint());
        VBox either = new VBox(
                Layout.when(model.keeping.isEqualTo(Keeping.TYPED), Controls.field(what, password, kept)),
                Layout.when(model.keeping.isEqualTo(Keeping.FILE), Controls.field(what + ", from a file", file, kept)),
                Layout.when(
                        model.keeping.isEqualTo(Keeping.AGENT),
                        Controls.field(
                                "Secret",
                                Controls.text(model.secret, "env:SHOP or file:shop"),
                                "env:SHOP is the agent's variable TAILRACE_SECRET_SHOP. file:shop is a file in its secrets folder.")));
        ComboBox<Keeping> where =
                Controls.choice(model.keeping, List.of(Keeping.values()), keeping -> switch (keeping) {
                    case TYPED -> "On the appliance";
                    case FILE -> "Uploaded from a file";
                    case AGENT -> "On the agent";
                });
        return List.of(
                either,
                Controls.field(
                        what + " is kept",
                        where,
                        "One with several lines, such as a key in JSON, is read from a file."));
    }

    /** It comes last of those that say where, next to its password. */
    private static boolean isUser(Field field) {
        return field.key().equals("user");
    }

    private static Region field(ConnectionModel model, Field field, FileChoices files) {
        StringProperty value = model.value(field);
        Control control = switch (field.kind()) {
            case TEXT, HOST, PORT -> Controls.text(value, Objects.requireNonNullElse(field.defaultValue(), ""));
            case CHOICE -> {
                ComboBox<String> choice = new ComboBox<>(FXCollections.observableArrayList(field.choices()));
                choice.valueProperty().bindBidirectional(value);
                yield choice;
            }
            case CERTIFICATE -> fromFile(field.label(), "Remove the certificate", model, value, files);
        };
        return Controls.field(field.label(), control, field.help());
    }

    private static Button fromFile(
            String what, String forget, ConnectionModel model, StringProperty content, FileChoices files) {
        Button button = Controls.button("", Feather.FILE, () -> {});
        button.setMinWidth(0);
        button.textProperty().bind(content.map(text -> text.isBlank() ? "Choose a file…" : forget));
        button.setOnAction(event -> {
            if (content.get().isBlank()) {
                files.read(what, model.activity, content::set);
            } else {
                content.set("");
            }
        });
        return button;
    }
}
