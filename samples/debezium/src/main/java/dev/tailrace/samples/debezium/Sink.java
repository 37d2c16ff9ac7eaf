package dev.tailrace.samples.debezium;

import static java.util.Objects.requireNonNullElse;

import io.debezium.connector.jdbc.JdbcSinkConnectorTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The JDBC sink. It is handed the connector's own objects, so it pays for no broker and no serialisation.
 *
 * <p>Its UNNEST mode is the faster, but binds a time as the number that carries it, which PostgreSQL refuses. So a table with a time
 * in it goes to a second task, which sends multi-row statements.
 */
final class Sink implements AutoCloseable {
    private final JdbcSinkConnectorTask arrays;
    private final JdbcSinkConnectorTask statements;
    private long offset;

    Sink(Properties settings) {
        arrays = start(settings, true);
        statements = start(settings, false);
    }

    /** Commits table by table, as the sink always does. The table of the last change goes last, so that change shows that all are in. */
    void write(List<SourceRecord> changes) {
        Map<String, List<SourceRecord>> byLastChange = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
        for (SourceRecord change : changes) {
            byLastChange
                    .computeIfAbsent(change.topic(), topic -> new ArrayList<>())
                    .add(change);
        }
        for (List<SourceRecord> ofTable : byLastChange.values()) {
            List<SinkRecord> records = route(ofTable);
            JdbcSinkConnectorTask task = hasTime(records.get(0).valueSchema()) ? statements : arrays;
            task.put(records);
            // A task keeps a failure to itself until the next call, by when the source would have let go of these
            // changes.
            task.put(List.of());
        }
    }

    @Override
    public void close() {
        arrays.stop();
        statements.stop();
    }

    /** Names the topic after the table, which spares the sink a pattern match on every record. */
    private List<SinkRecord> route(List<SourceRecord> ofTable) {
        String table = ((Struct) ofTable.get(0).value()).getStruct("source").getString("table");
        List<SinkRecord> records = new ArrayList<>(ofTable.size());
        for (SourceRecord change : ofTable) {
            records.add(new SinkRecord(
                    table, 0, change.keySchema(), change.key(), change.valueSchema(), change.value(), offset++));
        }
        return records;
    }

    private static boolean hasTime(Schema envelope) {
        return envelope.field("after").schema().fields().stream()
                .anyMatch(
                        column -> requireNonNullElse(column.schema().name(), "").startsWith("io.debezium.time."));
    }

    private static JdbcSinkConnectorTask start(Properties settings, boolean unnest) {
        Map<String, String> own = new HashMap<>();
        settings.stringPropertyNames().forEach(name -> own.put(name, settings.getProperty(name)));
        own.put("name", unnest ? "arrays" : "statements");
        own.put("dialect.postgres.unnest.insert.enabled", Boolean.toString(unnest));
        JdbcSinkConnectorTask task = new JdbcSinkConnectorTask();
        task.start(own);
        return task;
    }
}
