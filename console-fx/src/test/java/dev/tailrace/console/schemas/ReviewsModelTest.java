package dev.tailrace.console.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.Decision;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.console.link.Statuses;
import dev.tailrace.console.tables.TableOnTarget;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewsModelTest {
    private static final SchemaReview REVIEW =
            new SchemaReview("r1", "A column changed.", "It is unproven.", List.of("ALTER TABLE t"), true);
    private static final TableProgress DOUBTED = Statuses.progress("a", TableProgress.State.DOUBTED);
    private static final TableProgress WAITING = Statuses.waiting("m", REVIEW);

    private final ReviewsModel model = new ReviewsModel();

    @Test
    void decisionsComeFirstAndTurningGoesRound() {
        model.show(Statuses.status(
                PipelineState.DEGRADED, DOUBTED, Statuses.progress("b", TableProgress.State.IN_STEP), WAITING));
        assertShown("m", "1 of 2");

        model.turn(-1);
        assertShown("a", "2 of 2");
    }

    @Test
    void theTableBeingReadStaysWhileOthersComeAndGo() {
        model.show(Statuses.status(PipelineState.DEGRADED, DOUBTED));
        model.show(Statuses.status(PipelineState.DEGRADED, DOUBTED, WAITING));
        assertShown("a", "2 of 2");

        model.show(Statuses.status(PipelineState.DEGRADED, WAITING));
        assertShown("m", "");
    }

    @Test
    void aStoppedPipelineAsksForNoDecision() {
        model.show(Statuses.status(PipelineState.STOPPED, WAITING));

        assertThat(model.current.get()).isNull();
    }

    @Test
    void theCardNeverStandsInForTheBannerOfAFailure() {
        assertThat(ReviewsModel.explains(Statuses.status(PipelineState.DEGRADED, WAITING)))
                .isTrue();
        assertThat(ReviewsModel.explains(Statuses.status(PipelineState.FAILED, WAITING)))
                .isFalse();
    }

    @Test
    void eachTableIsOfferedWhatCanMendIt() {
        assertThat(remedies(WAITING)).extracting(Remedy::choice).containsExactly(Decision.Choice.values());
        assertThat(remedies(Statuses.waiting("m", new SchemaReview("r2", "", "", List.of(), true))))
                .extracting(Remedy::kind)
                .containsExactly(Remedy.Kind.SKIP, Remedy.Kind.RESYNC);
        assertThat(remedies(DOUBTED)).extracting(Remedy::kind).containsExactly(Remedy.Kind.COMPARE, Remedy.Kind.RESYNC);
        assertThat(remedies(Statuses.progress("a", TableProgress.State.HELD)))
                .extracting(Remedy::kind)
                .containsExactly(Remedy.Kind.RESYNC, Remedy.Kind.REMOVE);
        assertThat(remedies(Statuses.progress("a", TableProgress.State.STALE))).isEmpty();
    }

    @Test
    void onceTheChangesAreGoneEveryChoiceSaysThatItCopies() {
        TableProgress late = Statuses.waiting("m", new SchemaReview("r3", "", "", REVIEW.statements(), false));

        assertThat(remedies(late)).hasSize(3).allMatch(remedy -> remedy.effect().contains("copies every row again"));
    }

    private void assertShown(String table, String place) {
        assertThat(model.current.get().table()).isEqualTo(Statuses.table(table));
        assertThat(model.place.get()).isEqualTo(place);
    }

    private static List<Remedy> remedies(TableProgress progress) {
        return Remedy.of(new TableOnTarget(Statuses.TARGET, progress.table(), progress));
    }
}
