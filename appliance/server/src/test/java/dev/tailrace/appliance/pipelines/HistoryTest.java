package dev.tailrace.appliance.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.PipelineHistory;
import dev.tailrace.api.pipelines.PipelineHistory.Sample;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HistoryTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

    private Instant now = NOON;
    private DataFolder folder;
    private Store store;
    private History history;
    private StoredPipeline pipeline;

    @BeforeEach
    void open(@TempDir Path path) {
        folder = DataFolder.create(path);
        store = Store.create(folder);
        history = new History(store, () -> now);
        pipeline = store.write(sql -> insert(sql, "copy"));
    }

    @AfterEach
    void close() {
        store.close();
        folder.close();
    }

    @Test
    void aBucketHasTheWorstLagAndTheMeanOfTheSummedRates() {
        report(0, streaming(5, 10), streaming(900, 30));
        report(9, streaming(20, 60));
        report(10, streaming(7, 200));

        assertThat(read())
                .isEqualTo(new PipelineHistory(
                        List.of(sample(0, 900L, 50), sample(10, 7L, 200)), List.of(sample(0, 900L, 100))));
    }

    @Test
    void aLoadCountsItsRowsAndHasNoLag() {
        report(0, new TargetProgress("a", null, null, 0, 0, new LoadProgress(1, 0, 1, 9, 5000, null), List.of()));
        history.saveAll();

        assertThat(read().hour()).containsExactly(sample(0, null, 5000));
        assertThat(history.recentRates(pipeline)).containsExactly(5000L);
    }

    @ParameterizedTest
    @EnumSource(
            value = PipelineState.class,
            names = {"QUEUED", "PAUSED", "STOPPED", "FAILED"})
    void aPipelineThatIsNotRunningLeavesNoSample(PipelineState state) {
        history.take(pipeline, reportOf(state, streaming(1, 1)));

        assertThat(read()).isEqualTo(new PipelineHistory(List.of(), List.of()));
        assertThat(history.recentRates(pipeline)).isEmpty();
    }

    @Test
    void recentRatesAreTheLastMinuteInStepsOfTwoSeconds() {
        for (int second = 0; second < 100; second++) {
            report(second, streaming(0, 2 * second));
        }

        assertThat(history.recentRates(pipeline))
                .hasSize(30)
                .startsWith(81L, 85L)
                .endsWith(197L);
        now = now.plusSeconds(60);
        assertThat(history.recentRates(pipeline)).isEmpty();
    }

    @Test
    void closedBucketsOutliveAKillAndSavingChangesNoAnswer() {
        report(0, streaming(1, 10));
        report(300, streaming(2, 20));
        PipelineHistory before = read();
        assertThat(rows()).isZero();

        history.saveClosed();
        history.saveClosed();
        assertThat(read()).isEqualTo(before);

        history = new History(store, () -> now);
        assertThat(read()).isEqualTo(new PipelineHistory(List.of(sample(0, 1L, 10)), List.of(sample(0, 1L, 10))));
    }

    @Test
    void aBucketGoesOnAfterAShutdown() {
        report(0, streaming(900, 10));
        report(1, streaming(1, 10));
        history.saveAll();
        history = new History(store, () -> now);
        report(5, streaming(2, 40));

        assertThat(read().hour()).containsExactly(sample(0, 900L, 20));
        history.saveAll();
        assertThat(read().day()).containsExactly(sample(0, 900L, 20));
    }

    @Test
    void whatHasLeftItsSpanIsPruned() {
        report(0, streaming(1, 1));

        assertThat(List.of(rowsSavedAt(3599), rowsSavedAt(3600), rowsSavedAt(86_399), rowsSavedAt(86_400)))
                .containsExactly(2, 1, 1, 0);
    }

    @Test
    void aDeletedPipelineTakesItsRowsAlongAndSpoilsNobodysBatch() {
        List<StoredPipeline> others = store.write(sql -> IntStream.range(0, 1000)
                .mapToObj(index -> insert(sql, "other-" + index))
                .toList());
        report(0, streaming(1, 1));
        history.saveAll();
        report(10, streaming(1, 1));
        others.forEach(other -> history.take(other, reportOf(PipelineState.STREAMING, streaming(1, 1))));

        store.change(sql -> PipelineRows.delete(sql, pipeline));

        assertThat(rowsSavedAt(20)).isEqualTo(1000);
    }

    private void report(int second, TargetProgress... targets) {
        now = NOON.plusSeconds(second);
        history.take(pipeline, reportOf(PipelineState.STREAMING, targets));
    }

    private PipelineHistory read() {
        return store.read(sql -> history.read(sql, pipeline));
    }

    private int rowsSavedAt(int second) {
        now = NOON.plusSeconds(second);
        history.saveClosed();
        return rows();
    }

    private int rows() {
        return store.read(sql -> sql.list("SELECT span FROM pipeline_history", row -> row.text("span")))
                .size();
    }

    private static StoredPipeline insert(Sql sql, String name) {
        var source = new PipelineSpec.SourceSpec("shop", null);
        return PipelineRows.insert(sql, new PipelineSpec(name, "edge", source, List.of(), List.of(), null, null));
    }

    private static PipelineReport reportOf(PipelineState state, TargetProgress... targets) {
        var progress = new PipelineProgress(null, null, 0, 0, null, List.of(targets), 0, List.of());
        return new PipelineReport("", 0, state, null, null, progress, List.of());
    }

    private static TargetProgress streaming(long lagMillis, int rate) {
        return new TargetProgress("a", null, lagMillis, 0, rate, null, List.of());
    }

    private static Sample sample(int second, Long lagMillis, long rate) {
        return new Sample(NOON.plusSeconds(second), lagMillis, rate);
    }
}
