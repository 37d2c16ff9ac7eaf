package dev.tailrace.console.parts;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Watched;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** What the console tells the user: notices, faults, checklists, and what an empty place is for. */
public final class Banners {
    /** Beyond this many, checks are lines of text, which cost nothing to lay out. */
    private static final int SHOWN_CHECKS = 50;

    private Banners() {}

    public static HBox of(Tone tone, String title, String detail, Node... actions) {
        return banner(tone, words(title, detail), actions);
    }

    public static HBox of(Tone tone, Node words) {
        return banner(tone, words);
    }

    public static HBox of(Notice notice) {
        return of(notice.tone(), notice.title(), notice.detail());
    }

    /** A notice that changes in place, so that its buttons keep the keyboard. */
    public static HBox live(ObservableValue<Notice> notice, Node below, Node... actions) {
        ObservableValue<Tone> tone = notice.map(Notice::tone).orElse(Tone.NEUTRAL);
        Label title = Texts.paragraph("", "heading");
        title.textProperty().bind(notice.map(Notice::title));
        Label detail = Texts.paragraph("");
        detail.textProperty().bind(notice.map(Notice::detail));
        VBox words = Layout.growing(Layout.lines(title, detail, below));
        words.setPrefWidth(1);
        HBox banner = Layout.toned(tone, Layout.styled(new HBox(Layout.showing(tone, Banners::icon), words), "banner"));
        banner.getChildren().addAll(actions);
        banner.setMinHeight(Region.USE_PREF_SIZE);
        return Layout.when(notice.map(any -> true), banner);
    }

    /** The first line of a card. */
    public static Label headline(Tone tone, ObservableValue<String> text) {
        Label line = Texts.paragraph("", "heading", "headline");
        line.textProperty().bind(text);
        line.setGraphic(tone.icon());
        return line;
    }

    public static Node icon(Tone tone) {
        return tone.icon();
    }

    /** The fault that began a run of restarts, and the one that it has led to. */
    public static HBox of(Tone tone, Fault first, Fault latest) {
        return banner(
                tone,
                Layout.column(
                        words("First: " + first.message(), Remedies.of(first)),
                        words("Now: " + latest.message(), Remedies.of(latest))));
    }

    public static HBox of(Tone tone, Fault fault, Node... actions) {
        return of(tone, fault.message(), Remedies.of(fault), actions);
    }

    /** Several things that are amiss, as one notice. */
    public static HBox warnings(List<Fault> warnings, Node... actions) {
        return banner(
                Tone.WARNING,
                Layout.column(warnings.stream()
                        .map(each -> words(each.message(), Remedies.of(each)))
                        .toArray(Node[]::new)),
                actions);
    }

    /** A fault where a banner would take too much room. */
    public static Node note(Tone tone, Fault fault) {
        return Layout.styled(new HBox(tone.icon(), Texts.paragraph(words(fault), Styles.TEXT_SMALL)), "check");
    }

    /** What happened and what to do, as running text. */
    public static String words(Fault fault) {
        return fault.message() + " " + Remedies.of(fault);
    }

    /** What an action costs, to be read before it is confirmed. More can be added below. */
    public static VBox consequences(List<Fault> consequences) {
        return Layout.column(
                consequences.stream().map(fault -> of(Tone.WARNING, fault)).toArray(Node[]::new));
    }

    /** Why the activity last failed, if it did. */
    public static Node faultOf(Activity activity) {
        return Layout.showing(activity.fault, fault -> of(Tone.DANGER, fault));
    }

    /** Why something could not be brought up to date, if it could not. */
    public static Node faultOf(Watched<?> watched) {
        return Layout.showing(watched.ownFault(), fault -> of(Tone.DANGER, fault));
    }

    /** Failures first, each with its remedy and the statements that mend it. */
    public static Node checklist(List<Check> checks) {
        VBox list = Layout.styled(new VBox(), "checklist");
        List<Check> sorted = checks.stream()
                .sorted(Comparator.comparing(Check::outcome).reversed())
                .toList();
        sorted.stream().limit(SHOWN_CHECKS).map(Banners::check).forEach(list.getChildren()::add);
        if (checks.size() > SHOWN_CHECKS) {
            String rest = sorted.stream()
                    .skip(SHOWN_CHECKS)
                    .map(check ->
                            check.fault() == null ? check.subject() + ": " + check.detail() : words(check.fault()))
                    .collect(joining("\n"));
            list.getChildren()
                    .addAll(
                            Texts.muted("And " + Figures.count(checks.size() - SHOWN_CHECKS) + " more:"),
                            Texts.code("the other checks", rest, 12));
        }
        return list;
    }

    public static VBox empty(Ikon icon, String title, String detail, Node... actions) {
        VBox box = Layout.styled(
                new VBox(Layout.styled(new FontIcon(icon), "large"), Texts.heading(title), Texts.muted(detail)),
                "empty-state");
        box.getChildren().addAll(actions);
        return box;
    }

    public static VBox loading(String what) {
        return Layout.styled(new VBox(Controls.spinner(), Texts.muted(what)), "empty-state");
    }

    /** What stands in a list's place: that it is loading, why it cannot be, that nothing matches, or {@code none}. */
    public static <T> Node placeholder(Watched<List<T>> list, Node none) {
        Node loading = loading("Asking the appliance…");
        Node noMatch = empty(Feather.SEARCH, "Nothing matches", "Try fewer or other words.");
        return Layout.showing(
                Bindings.createObjectBinding(
                        () -> {
                            Fault fault = list.fault.get();
                            if (list.value.get() == null) {
                                return fault == null
                                        ? loading
                                        : empty(Feather.CLOUD_OFF, "This could not be loaded", words(fault));
                            }
                            return list.value.get().isEmpty() ? none : noMatch;
                        },
                        list.value,
                        list.fault),
                Function.identity());
    }

    private static VBox words(String title, String detail) {
        return Layout.lines(Texts.paragraph(title, Styles.TEXT_BOLD), Texts.paragraph(detail));
    }

    private static HBox banner(Tone tone, Node words, Node... actions) {
        HBox banner = Layout.styled(new HBox(tone.icon(), Layout.growing(words)), "banner", tone.style());
        banner.getChildren().addAll(actions);
        banner.setMinHeight(Region.USE_PREF_SIZE);
        VBox.setVgrow(banner, Priority.NEVER);
        return banner;
    }

    /** One line of a checklist. */
    public static Node check(Check check) {
        Tone tone = switch (check.outcome()) {
            case PASSED -> Tone.SUCCESS;
            case WARNING -> Tone.WARNING;
            case FAILED -> Tone.DANGER;
        };
        Label subject = Texts.label(check.subject(), Styles.TEXT_BOLD);
        subject.setAccessibleText(Texts.words(check.outcome()) + ": " + check.subject());
        Fault fault = check.fault();
        if (fault == null) {
            subject.setMinWidth(Region.USE_PREF_SIZE);
            return Layout.styled(new HBox(tone.icon(), subject, Texts.muted(check.detail())), "check");
        }
        VBox body = Layout.lines(subject, Texts.paragraph(check.detail()), Texts.muted(Remedies.of(fault)));
        if (!check.statements().isEmpty()) {
            body.getChildren().add(Texts.code("statements for " + check.subject(), script(check.statements()), 6));
        }
        return Layout.styled(new HBox(tone.icon(), Layout.growing(body)), "check");
    }

    /** Statements as a SQL client takes them. */
    public static String script(List<String> statements) {
        return statements.stream()
                .map(statement -> statement.endsWith(";") ? statement : statement + ";")
                .collect(joining("\n"));
    }
}
