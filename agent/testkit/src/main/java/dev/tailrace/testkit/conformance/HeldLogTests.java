package dev.tailrace.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.sql.Database;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The part of {@link SourceConformance} for a source that keeps its log until told. Such a source's suite implements it. */
public interface HeldLogTests extends Suite {
    /** The names of all that pipelines keep in this database. */
    List<String> holds(Database database);

    /** Notes the end of the log now. The result tells whether this database's one pipeline has let go of all before that. */
    BooleanSupplier releasedUpToNow(Database database);

    @ConcurrentTest
    default void aPauseKeepsTheHoldAReloadReplacesItAndAStopRemovesIt() {
        Database source = rig().source();
        rig().createItems(3);
        TestPipeline pipeline = rig().pipeline().run();
        List<String> held = holds(source);
        assertThat(held).isNotEmpty();

        pipeline.pause();
        assertThat(holds(source)).isEqualTo(held);
        pipeline.reload().awaitCaughtUp();
        assertThat(holds(source)).hasSameSizeAs(held);
        pipeline.stop();
        assertThat(holds(source)).isEmpty();
        rig().assertEqual("item");

        pipeline.reload().awaitCaughtUp().withdraw();
        Waiting.until("a deleted pipeline's hold to go", () -> holds(source).isEmpty());
    }

    @ConcurrentTest
    default void aQuietPipelineLetsGoOfTheLogThatOthersWrite() {
        Database source = rig().source();
        Database neighbour = rig().newDatabase(rig().sourceEngine());
        rig().createItems(1);
        String create = "CREATE TABLE busy (id INT PRIMARY KEY)";
        String fill = "INSERT INTO busy SELECT n FROM " + rig().sourceEngine().series(5000);
        source.execute(create);
        neighbour.execute(create);
        TestPipeline pipeline =
                rig().pipeline().tables(rig().sourceTable("item").toString()).run();

        source.execute(fill);
        neighbour.execute(fill);

        Waiting.until(() -> "the log to be let go. " + pipeline, releasedUpToNow(source));
    }

    @ConcurrentTest
    default void aLogThatWasLetGoIsAGap() {
        Database database = rig().source();
        rig().createItems(2);
        Watch watch = Watch.of(rig(), "item");
        database.execute("DELETE FROM item WHERE id = 1");
        BooleanSupplier released = releasedUpToNow(database);
        Position end = watch.source().endOfLog();
        try (ChangeStream stream =
                watch.source().stream(watch.tenure(), watch.start(), watch.tables(), Watch.MAX_ROW_BYTES)) {
            new Recording(watch.start()).readTo(stream, end);
            Waiting.until("the confirmation to arrive", () -> {
                stream.confirm(end);
                return released.getAsBoolean();
            });
        }

        assertThat(Rig.faultOf(watch::read).code()).isIn("LOG_GAP", "SLOT_ADVANCED");

        LogHold hold = watch.source().hold(watch.tenure());
        hold.release();
        hold.release();
        assertThat(holds(database)).isEmpty();
        assertThat(Rig.faultOf(() -> watch.readFrom(end)).code()).isIn("LOG_GAP", "LOG_HOLD_LOST", "SLOT_MISSING");
    }
}
