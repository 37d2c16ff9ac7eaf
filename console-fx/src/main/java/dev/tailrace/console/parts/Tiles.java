package dev.tailrace.console.parts;

import atlantafx.base.theme.Styles;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Figures in a row, each under its name. One that is not known is a dash. */
public final class Tiles {
    private Tiles() {}

    public static Region of(String name, ObservableValue<String> value) {
        return of(Texts.label(name), figure(value));
    }

    public static Region of(String name, ObservableValue<String> value, ObservableValue<String> remark) {
        return of(Texts.label(name), figure(value), remark);
    }

    public static Region of(Label name, Label value, ObservableValue<String> remark) {
        VBox tile = of(name, value);
        Label below = Texts.bound(remark.orElse(""), Styles.TEXT_SMALL, Styles.TEXT_MUTED);
        below.setWrapText(true);
        below.setMinHeight(Region.USE_PREF_SIZE);
        tile.getChildren().add(below);
        return tile;
    }

    public static VBox of(Label name, Label value) {
        name.setLabelFor(value);
        return Layout.styled(new VBox(Layout.styled(name, Styles.TEXT_SMALL, Styles.TEXT_MUTED), value), "tile");
    }

    public static Label figure(ObservableValue<String> value) {
        return Texts.bound(value.orElse("–"), "figure");
    }
}
