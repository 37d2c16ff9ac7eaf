package dev.tailrace.console.relay;

import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Notice;
import dev.tailrace.console.parts.Remedies;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tiles;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.layout.Region;

/** The relay on a pipeline's page. Neither part takes room for a pipeline that has none. */
public final class RelayFigures {
    private RelayFigures() {}

    /** Why there is no link, with the way to find the step that fails. */
    public static Node trouble(Workspace workspace, ObservableValue<PipelineStatus> status) {
        Runnable test = () -> {
            PipelineSpec spec = status.getValue().spec();
            RelayDialogs.testLink(workspace, spec.captureAgent(), spec.agent());
        };
        return Banners.live(
                status.map(now -> RelayModel.trouble(now.relay()))
                        .map(fault -> new Notice(Tone.WARNING, fault.message(), Remedies.of(fault))),
                new Region(),
                workspace.forRole(UserRole.OPERATOR, Controls.button("Test link…", null, test)));
    }

    public static Node tiles(ObservableValue<PipelineStatus> status) {
        ObservableValue<RelayStatus> relay = status.map(PipelineStatus::relay);
        ObservableValue<RelayProgress> capture = relay.map(RelayModel::current);
        return Layout.when(
                relay.map(any -> true),
                Layout.evenly(
                        Tiles.of(
                                Texts.label("Link"),
                                Layout.toned(
                                        relay.map(RelayModel::tone).orElse(Tone.NEUTRAL),
                                        Layout.styled(Tiles.figure(relay.map(RelayModel::link)), "toned")),
                                relay.map(RelayStatus::address)
                                        .map("to "::concat)
                                        .orElse("no relay address")),
                        Tiles.of(
                                "Capture spool",
                                capture.map(now -> Figures.bytes(now.spoolBytes())),
                                capture.map(now -> now.spoolLimitBytes() == 0
                                        ? null
                                        : "limit " + Figures.bytes(now.spoolLimitBytes()))),
                        Tiles.of(
                                "Wire rate",
                                capture.map(now -> Figures.bytes(now.wireBytesPerSecond()) + "/s"),
                                capture.map(RelayModel::sent)),
                        Tiles.of(
                                "Apply backlog",
                                status.map(PipelineStatus::progress).map(now -> Figures.bytes(now.backlogBytes())),
                                new SimpleStringProperty("arrived, and not yet committed"))));
    }
}
