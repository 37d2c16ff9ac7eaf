package dev.tailrace.console.parts;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import dev.tailrace.client.figures.Figures;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.event.ActionEvent;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.TextArea;
import javafx.scene.input.Clipboard;
import javafx.scene.input.ClipboardContent;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Text. A label shows it as it is, so users' names need no escaping. */
public final class Texts {
    private static final int CODE_COLUMN_PIXELS = 9;
    private static final int MIN_CODE_COLUMNS = 30;
    private static final int CODE_LINE_PIXELS = 18;
    private static final int MAX_AREA_CHARACTERS = 20_000;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    private Texts() {}

    public static Label label(String text, String... styles) {
        return Layout.styled(new Label(text), styles);
    }

    /** Text that wraps, and is never cut. */
    public static Label paragraph(String text, String... styles) {
        Label label = label(text, styles);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    public static Label muted(String text) {
        return paragraph(text, Styles.TEXT_MUTED);
    }

    public static Label heading(String text) {
        return label(text, "heading");
    }

    public static Label bound(ObservableValue<String> text, String... styles) {
        Label label = label("", styles);
        label.textProperty().bind(text);
        return label;
    }

    public static Label badge(ObservableValue<String> text, ObservableValue<Tone> tone) {
        Label badge = Layout.toned(tone, bound(text, "badge"));
        badge.setMinWidth(Region.USE_PREF_SIZE);
        return badge;
    }

    public static Label badge(String text, Tone tone) {
        return Layout.whole(label(text, "badge", "small", tone.style()));
    }

    /** A small badge that takes no room while its text is null. */
    public static Label mark(ObservableValue<String> text, Tone tone) {
        Label mark = badge("", tone);
        mark.textProperty().bind(text);
        return Layout.when(text.map(any -> true), mark);
    }

    /** A name over a remark, for a table's cell. */
    public static Node twoLines(ObservableValue<String> name, ObservableValue<String> remark) {
        Label upper = bound(name, Styles.TEXT_BOLD);
        Label lower = bound(remark, Styles.TEXT_SMALL, Styles.TEXT_MUTED);
        VBox cell = Layout.styled(new VBox(upper, lower), "cell-lines");
        cell.accessibleTextProperty().bind(upper.textProperty().concat(", ").concat(lower.textProperty()));
        return cell;
    }

    /** In the user's zone. */
    public static String time(Instant at) {
        return TIME.format(at);
    }

    /** As {@link #time}. */
    public static String day(Instant at) {
        return LocalDate.ofInstant(at, ZoneId.systemDefault()).toString();
    }

    public static Label brand() {
        return Layout.styled(new Label("Tailrace", new FontIcon(Feather.WIND)), "brand");
    }

    /** A constant's name as a word or two. */
    public static String words(Enum<?> constant) {
        return constant.name().charAt(0)
                + constant.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** A SHA-256 fingerprint, broken in the middle. */
    public static String inTwoLines(String fingerprint) {
        return fingerprint.replaceAll("(.{47}):", "$1\n");
    }

    /** Text to copy, such as SQL or a command. */
    public static Node code(String description, String text, int maxLines) {
        Control area = text.length() > MAX_AREA_CHARACTERS ? lines(text, maxLines) : area(text, maxLines);
        area.setAccessibleText(description);
        area.setMinHeight(Region.USE_PREF_SIZE);
        Button copy = Controls.flat("Copy", Feather.COPY, () -> {
            ClipboardContent content = new ClipboardContent();
            content.putString(text);
            Clipboard.getSystemClipboard().setContent(content);
        });
        copy.setAccessibleText("Copy " + description);
        copy.addEventHandler(ActionEvent.ACTION, event -> copy.setGraphic(new FontIcon(Feather.CHECK)));
        return Layout.styled(new HBox(Layout.growing(area), copy), "check");
    }

    private static Control area(String text, int maxLines) {
        TextArea area = Layout.styled(new TextArea(text), "code");
        area.setEditable(false);
        area.setWrapText(true);
        area.widthProperty().subscribe(width -> {
            int columns = Math.max(MIN_CODE_COLUMNS, width.intValue() / CODE_COLUMN_PIXELS);
            // Wrapping at words takes more lines than dividing does, so there is one to spare.
            area.setPrefRowCount(Math.min(
                    maxLines,
                    1
                            + text.lines()
                                    .limit(maxLines)
                                    .mapToInt(line -> 1 + line.length() / columns)
                                    .sum()));
        });
        return area;
    }

    /** A text area lays out all of its text, and a list only what is on show. */
    private static Control lines(String text, int maxLines) {
        ListView<String> list = Layout.styled(
                new ListView<>(FXCollections.observableArrayList(text.lines().toList())), "code");
        list.setFixedCellSize(CODE_LINE_PIXELS);
        list.setPrefHeight((double) maxLines * CODE_LINE_PIXELS);
        return list;
    }

    /** Names and values in two columns. */
    public static Node facts(List<Map.Entry<String, String>> facts) {
        GridPane grid = Layout.styled(new GridPane(), "facts");
        for (Map.Entry<String, String> fact : facts) {
            Label name = label(fact.getKey(), Styles.TEXT_MUTED);
            name.setMinWidth(Region.USE_PREF_SIZE);
            GridPane.setValignment(name, VPos.TOP);
            grid.addRow(grid.getRowCount(), name, paragraph(fact.getValue()));
        }
        return grid;
    }

    /** The first of some names, and how many more there are. */
    public static String some(List<?> names, int shown) {
        String first = names.stream().limit(shown).map(String::valueOf).collect(joining(", "));
        return names.size() > shown ? first + " and " + Figures.count(names.size() - shown) + " more" : first;
    }
}
