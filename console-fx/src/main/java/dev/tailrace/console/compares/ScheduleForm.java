package dev.tailrace.console.compares;

import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import javafx.scene.Node;

/** The fields of a pipeline's compares, for its settings and for the wizard. */
public final class ScheduleForm {
    private ScheduleForm() {}

    public static Node of(ScheduleModel model) {
        return Layout.column(
                Layout.evenly(
                        Controls.field(
                                "Compare every",
                                Controls.text(model.every, "24h"),
                                "Such as 30m, 6h or 7d; or off, to compare only on request."),
                        Controls.field(
                                "Time of day, UTC",
                                Controls.text(model.at, "Any"),
                                "Such as 02:30. The schedule is counted from it, or else from the last compare.")),
                Layout.evenly(
                        Controls.field(
                                "Rows a second",
                                Controls.text(model.rowsPerSecond, "No limit"),
                                "The most that a compare reads on each side."),
                        Controls.field(
                                "Keys repaired unasked",
                                Controls.text(model.repairUpTo, "None"),
                                "A compare that finds at most this many keys repairs them. With more it repairs none, and warns.")));
    }
}
