package dev.tailrace.console.pairs;

import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Typed;
import dev.tailrace.console.parts.Workspace;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.layout.VBox;

/** What can be done to a pair. Each says what follows, and asks. */
record PairActions(Workspace workspace) {
    void pair() {
        PairingModel model = new PairingModel(workspace.fleet());
        if (model.primaries().size() < 2) {
            workspace
                    .dialogs()
                    .tell(
                            "Pair two agents",
                            Texts.paragraph(
                                    "A pair takes two approved agents that are in no other pair. Add one under Agents."));
            return;
        }
        submit(
                "Pair two agents",
                "Pair them",
                model,
                Texts.paragraph(
                        "When the primary falls silent, the standby goes on with its pipelines from where their targets are, with no reload. It must reach the same databases, and have the same secrets."),
                Layout.evenly(
                        Controls.field(
                                "Primary", Controls.choice(model.primary, model.primaries(), Function.identity()), ""),
                        Layout.showing(
                                model.primary,
                                any -> Controls.field(
                                        "Standby",
                                        Controls.choice(model.standby, model.standbys(), Function.identity()),
                                        "Those that have no pipelines of their own."))));
    }

    void retime(PairView pair) {
        submit("When " + pair.standby() + " takes over from " + pair.primary(), "Save", new PairingModel(pair));
    }

    void takeOver(PairView pair) {
        workspace.attempt(
                new Dialogs.Question(
                        "Have " + pair.standby() + " take over from " + pair.primary() + "?",
                        "Take over now",
                        Dialogs.Harm.SOME,
                        ""),
                Texts.paragraph("The pipelines of " + pair.primary()
                        + " halt for a moment, and go on from where their targets are, with no reload. "
                        + pair.primary() + " becomes the standby."),
                client -> client.callFor(TopologyRoutes.TAKE_OVER, pair.standby()),
                swapped -> workspace.fleet().refresh());
    }

    void unpair(PairView pair) {
        workspace.attempt(
                new Dialogs.Question(
                        "Unpair " + pair.primary() + " and " + pair.standby() + "?",
                        "Unpair them",
                        Dialogs.Harm.SOME,
                        ""),
                Texts.paragraph("The pipelines stay on " + pair.primary() + ", and no agent takes over if that fails. "
                        + pair.standby() + " can have work of its own again."),
                client -> client.callFor(TopologyRoutes.UNPAIR, pair.primary()),
                ended -> workspace.fleet().refresh());
    }

    private void submit(String title, String action, PairingModel model, Node... above) {
        VBox form = Layout.column(above);
        form.getChildren()
                .addAll(
                        Controls.field(
                                "Takeover time",
                                Controls.text(model.takeover, Typed.spelling(PairRequest.DEFAULT_TAKEOVER_SECONDS)),
                                "How long the primary may be silent, from "
                                        + Typed.spelling(PairRequest.MIN_TAKEOVER_SECONDS) + " to "
                                        + Typed.spelling(PairRequest.MAX_TAKEOVER_SECONDS) + "."),
                        Banners.of(
                                Tone.NEUTRAL,
                                "A paired agent needs the appliance.",
                                "Without it, the agent halts its pipelines a little before the takeover time, and resumes them when it is back."));
        workspace.submit(
                new Dialogs.Question(title, action, Dialogs.Harm.NONE, ""),
                form,
                model::order,
                (client, order) -> client.call(TopologyRoutes.PAIR, order.primary(), order.request()),
                paired -> workspace.fleet().refresh());
    }
}
