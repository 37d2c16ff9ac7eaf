package dev.tailrace.console.schemas;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.Decision;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.tables.TableActions;
import dev.tailrace.console.tables.TableOnTarget;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** A table that waits for an operator: what happened, and each way out with what it will do. */
public final class ReviewCard {
    private final TableActions actions;
    private final TableOnTarget table;
    private final Activity comparing;
    private final StringProperty sent = new SimpleStringProperty();

    private ReviewCard(TableActions actions, TableOnTarget table) {
        this.actions = actions;
        this.table = table;
        comparing = new Activity(actions.workspace().link());
    }

    /** For the top of a page. It pages through the tables, and folds to one line. */
    public static Node across(TableActions actions, ReviewsModel model) {
        BooleanProperty open = new SimpleBooleanProperty(true);
        Button fold = Controls.button("", null, () -> open.set(!open.get()), Styles.FLAT, Styles.SMALL);
        fold.textProperty().bind(open.map(now -> now ? "Hide details" : "Show details"));
        Node pager = Layout.when(
                model.place.isNotEmpty(),
                Layout.row(
                        Layout.styled(
                                Controls.icon("Previous table that waits", Feather.CHEVRON_LEFT, () -> model.turn(-1)),
                                Styles.FLAT,
                                Styles.SMALL),
                        Layout.whole(Texts.bound(model.place)),
                        Layout.styled(
                                Controls.icon("Next table that waits", Feather.CHEVRON_RIGHT, () -> model.turn(1)),
                                Styles.FLAT,
                                Styles.SMALL)));
        Node body = Layout.showing(model.current.map(ReviewCard::withoutFigures), table -> {
            ReviewCard card = new ReviewCard(actions, table);
            return Layout.evenly(card.account(3), card.remedies());
        });
        return Layout.when(
                model.current.isNotNull(),
                card(
                        Layout.row(
                                Banners.headline(Tone.WARNING, model.current.map(ReviewCard::title)),
                                Layout.spacer(),
                                pager,
                                fold),
                        Layout.when(open, new VBox(body))));
    }

    /** For a column beside a list. It takes no room while no table waits. */
    static Node beside(TableActions actions, ObservableValue<TableOnTarget> waiting) {
        return Layout.showing(waiting.map(ReviewCard::withoutFigures), table -> {
            ReviewCard card = new ReviewCard(actions, table);
            return card(
                    Banners.headline(Tone.WARNING, new SimpleStringProperty(title(table))),
                    Layout.column(card.account(6), card.remedies()));
        });
    }

    private static VBox card(Node heading, Node body) {
        VBox card = Layout.styled(new VBox(heading, body), "review", Tone.WARNING.style());
        card.setMinHeight(Region.USE_PREF_SIZE);
        return card;
    }

    /** The card is made anew when its table differs, which must not happen under the keyboard for a figure that it does not show. */
    private static TableOnTarget withoutFigures(TableOnTarget table) {
        TableProgress progress = requireNonNull(table.progress());
        return new TableOnTarget(
                table.target(),
                table.table(),
                new TableProgress(table.table(), progress.state(), 0, 0, progress.fault(), progress.review()));
    }

    private static String title(TableOnTarget table) {
        return table.table() + " on " + table.target()
                + switch (table.standing()) {
                    case REVIEW -> " waits for a decision";
                    case HELD -> " is held";
                    default -> " may differ from its source";
                };
    }

    private VBox account(int statementLines) {
        SchemaReview review = table.review();
        if (review == null) {
            VBox account = Layout.lines(Texts.muted(table.standing().meaning()));
            Optional.ofNullable(table.fault())
                    .ifPresent(fault -> account.getChildren().add(0, Texts.paragraph(Banners.words(fault))));
            return account;
        }
        VBox account = Layout.styled(
                new VBox(Layout.styled(
                        Texts.facts(
                                List.of(Map.entry("Change", review.summary()), Map.entry("Not carried", review.why()))),
                        "close")),
                "checklist");
        if (!review.statements().isEmpty()) {
            account.getChildren().add(statements(review, statementLines));
        }
        if (!review.changesKept()) {
            account.getChildren()
                    .add(Texts.muted("Its changes since are no longer kept, so every choice ends in a resync."));
        }
        return account;
    }

    private static Node statements(SchemaReview review, int lines) {
        return Texts.code("the statements", Banners.script(review.statements()), lines);
    }

    private VBox remedies() {
        VBox list = Layout.styled(new VBox(), "checklist");
        for (Remedy remedy : Remedy.of(table)) {
            String name = Texts.words(remedy.kind()) + (remedy.kind() == Remedy.Kind.COMPARE ? " table" : "…");
            Button button = Controls.button(name, null, () -> take(remedy), "remedy");
            Optional<String> refusal = switch (remedy.kind()) {
                case RESYNC -> actions.againstResync(List.of(table.key()));
                case COMPARE -> actions.againstCompare(table.key());
                case REMOVE -> actions.againstRemoval();
                case RUN, SKIP -> Optional.empty();
            };
            String effect = refusal.orElse(remedy.effect());
            button.setDisable(refusal.isPresent());
            button.setAccessibleHelp(effect);
            list.getChildren()
                    .add(Layout.row(
                            actions.workspace().forRole(UserRole.OPERATOR, button),
                            Texts.paragraph(effect, Styles.TEXT_SMALL)));
        }
        list.getChildren()
                .addAll(
                        Layout.showing(comparing.fault, fault -> Banners.note(Tone.DANGER, fault)),
                        Layout.showing(sent, words -> Texts.paragraph(words, Styles.TEXT_SMALL, Styles.TEXT_BOLD)));
        return list;
    }

    private void take(Remedy remedy) {
        SchemaReview review = table.review();
        if (review != null) {
            decide(review, remedy);
        } else if (remedy.kind() == Remedy.Kind.COMPARE) {
            actions.compare(table.table(), comparing);
        } else if (remedy.kind() == Remedy.Kind.RESYNC) {
            actions.resync(List.of(table.key()));
        } else {
            actions.remove(List.of(table.key()));
        }
    }

    /** The decision names the review that was read, so it cannot answer a later one. */
    private void decide(SchemaReview review, Remedy remedy) {
        Decision decision = new Decision(table.target(), table.table(), review.id(), remedy.choice());
        String action = switch (remedy.choice()) {
            case RUN -> "Run the SQL";
            case SKIP -> "Skip the change";
            case RESYNC -> "Resync the table";
        };
        VBox body =
                Layout.column(Texts.paragraph(review.summary(), Styles.TEXT_BOLD), Texts.paragraph(remedy.effect()));
        if (remedy.choice() == Decision.Choice.RUN) {
            body.getChildren().add(statements(review, 12));
        }
        actions.workspace()
                .attempt(
                        new Dialogs.Question(
                                "Decide for " + table.table() + " on " + table.target(), action, Dialogs.Harm.SOME, ""),
                        body,
                        client -> client.call(SchemaRoutes.DECIDE, actions.pipeline(), decision),
                        status -> {
                            sent.set("You chose " + Texts.words(remedy.kind())
                                    + ". The agent does that as soon as the pipeline runs.");
                            actions.changed().run();
                        });
    }
}
