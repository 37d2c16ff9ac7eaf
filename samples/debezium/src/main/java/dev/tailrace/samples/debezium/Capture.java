package dev.tailrace.samples.debezium;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.StopEngineException;
import io.debezium.engine.format.ChangeEventFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * One run of the embedded engine. Heartbeats queue up with the changes, so one that arrives shows that all that was read before it
 * has arrived too.
 */
final class Capture {
    private static final String HEARTBEATS = "__debezium-heartbeat";

    private final Sink sink;
    private final CompletableFuture<Void> snapshotted = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private volatile long stopAfterMillis = Long.MAX_VALUE;

    private Capture(Sink sink) {
        this.sink = sink;
    }

    static Capture start(Properties settings, Sink sink, Consumer<Throwable> onFailure) {
        Capture capture = new Capture(sink);
        DebeziumEngine<RecordChangeEvent<SourceRecord>> engine = DebeziumEngine.create(
                        ChangeEventFormat.of(Connect.class))
                .using(settings)
                .notifying(capture::deliver)
                .using((success, message, failure) -> {
                    if (success && capture.stopAfterMillis != Long.MAX_VALUE) {
                        capture.stopped.complete(null);
                    } else {
                        onFailure.accept(failure == null ? new IllegalStateException(message) : failure);
                    }
                })
                .build();
        new Thread(engine, "engine").start();
        return capture;
    }

    void awaitSnapshot() {
        snapshotted.join();
    }

    /** Returns once all that has been read by now is committed, and the engine has stopped. */
    void stop() {
        stopAfterMillis = System.currentTimeMillis();
        stopped.join();
    }

    private void deliver(
            List<RecordChangeEvent<SourceRecord>> batch,
            DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer)
            throws InterruptedException {
        List<SourceRecord> changes = new ArrayList<>(batch.size());
        SourceRecord heartbeat = null;
        for (RecordChangeEvent<SourceRecord> event : batch) {
            if (event.record().topic().startsWith(HEARTBEATS)) {
                heartbeat = event.record();
            } else {
                changes.add(event.record());
            }
        }
        sink.write(changes);
        // There is one log, so the last offset stands for all.
        committer.markProcessed(batch.get(batch.size() - 1));
        committer.markBatchFinished();

        if (heartbeat != null && followsSnapshot(heartbeat.sourceOffset())) {
            snapshotted.complete(null);
            if (((Struct) heartbeat.value()).getInt64("ts_ms") > stopAfterMillis) {
                throw new StopEngineException("Paused");
            }
        }
    }

    private static boolean followsSnapshot(Map<String, ?> offset) {
        return !offset.containsKey("snapshot") || Boolean.TRUE.equals(offset.get("snapshot_completed"));
    }
}
