package dev.tailrace.console.tables;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.console.parts.Notice;
import dev.tailrace.console.parts.Tone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of a pipeline's tables on one target, and how it stands there.
 *
 * @param progress absent while the agent has not reported it
 */
public record TableOnTarget(
        String target, TableName table, @Nullable TableProgress progress) {
    /** How a table stands, with what most needs attention first. */
    @SuppressWarnings("ImmutableEnumChecker") // A tone is an enum.
    public enum Standing {
        REVIEW("Needs a decision", Tone.WARNING, "Nothing is written to it until you decide. The other tables stream."),
        HELD("Held", Tone.WARNING, "Nothing is written to it until it is resynced. The other tables stream."),
        DOUBTED(
                "May differ",
                Tone.WARNING,
                "It streams, and may differ from its source until it is compared or resynced."),
        STALE("Resync due", Tone.ACCENT, "It is about to be copied again."),
        LOADING("Loading", Tone.ACCENT, "Its rows are being copied."),
        JOINING("Catching up", Tone.ACCENT, "It is copied, and is taking the changes made since."),
        WAITING("Waiting to load", Tone.NEUTRAL, "Its copy has yet to begin."),
        IN_STEP("In step", Tone.SUCCESS, "It takes every change of the source, together with the other tables."),
        UNREPORTED("Not started", Tone.NEUTRAL, "The agent reports on it once the pipeline runs.");

        private final Notice notice;

        Standing(String words, Tone tone, String meaning) {
            notice = new Notice(tone, words, meaning);
        }

        public String words() {
            return notice.title();
        }

        public Tone tone() {
            return notice.tone();
        }

        public String meaning() {
            return notice.detail();
        }

        public boolean needsOperator() {
            return tone() == Tone.WARNING;
        }
    }

    /** What stays the same while its state changes. */
    public record Key(String target, TableName table) {}

    /** All that a pipeline's agent has reported. */
    public static Stream<TableOnTarget> in(PipelineStatus status) {
        return Stream.ofNullable(status.progress())
                .flatMap(progress -> progress.targets().stream())
                .flatMap(target -> target.tables().stream()
                        .map(table -> new TableOnTarget(target.connection(), table.table(), table)));
    }

    public static TableOnTarget of(SchemaList.Entry entry) {
        return new TableOnTarget(entry.target(), entry.table(), entry.progress());
    }

    public Key key() {
        return new Key(target, table);
    }

    public Standing standing() {
        if (progress == null) {
            return Standing.UNREPORTED;
        }
        return switch (progress.state()) {
            case WAITING -> Standing.WAITING;
            case LOADING -> Standing.LOADING;
            case JOINING -> Standing.JOINING;
            case IN_STEP -> Standing.IN_STEP;
            case DOUBTED -> Standing.DOUBTED;
            case HELD -> progress.review() == null ? Standing.HELD : Standing.REVIEW;
            case STALE -> Standing.STALE;
        };
    }

    public @Nullable Fault fault() {
        return progress == null ? null : progress.fault();
    }

    public @Nullable SchemaReview review() {
        return progress == null || standing() != Standing.REVIEW ? null : progress.review();
    }

    public int percent() {
        return progress == null ? 0 : progress.percent();
    }

    public long rowsCopied() {
        return progress == null ? 0 : progress.rowsCopied();
    }

    /** What a search looks in. */
    public String text() {
        return table + " " + target + " " + standing().words();
    }
}
