package dev.tailrace.engine.twoway;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tailrace.api.Json;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Crossing.Version;
import dev.tailrace.spi.target.Crossing.Write;
import dev.tailrace.spi.values.JsonValues;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Words conflicts for the target's table of them, and counts them. */
final class Conflicts {
    /** A larger row is recorded by its key alone. */
    private static final int ROW_BYTES = 256 << 10;

    private static final int CHARACTERS_AT_ONCE = 1 << 20;

    private final String pipeline;
    private final Partner partner;
    private final Crossing crossing;
    private final Scheduler scheduler;

    Conflicts(String pipeline, Partner partner, Crossing crossing, Scheduler scheduler) {
        this.pipeline = pipeline;
        this.partner = partner;
        this.crossing = crossing;
        this.scheduler = scheduler;
    }

    /** Records each change that missed a write of the target's own, and returns the counts with those. Two deletes agree. */
    ConflictCounts record(
            List<Change> changes, IntFunction<Row> rows, Map<ByteBuffer, Version> local, ConflictCounts before) {
        ConflictCounts counts = before;
        List<Crossing.Conflict> batch = new ArrayList<>();
        long characters = 0;
        for (Change change : changes) {
            Version own = local.get(change.key());
            if (own == null
                    || !change.stamp().missed(own)
                    || (own.write() == Write.DELETE && change.write() == Write.DELETE)) {
                continue;
            }
            Crossing.Conflict conflict = word(change, rows.apply(change.row()), own);
            counts = count(counts, conflict);
            batch.add(conflict);
            characters +=
                    conflict.key().length() + Objects.toString(conflict.row()).length();
            if (characters > CHARACTERS_AT_ONCE) {
                crossing.record(List.copyOf(batch));
                batch.clear();
                characters = 0;
            }
        }
        if (!batch.isEmpty()) {
            crossing.record(batch);
        }
        return counts;
    }

    private Crossing.Conflict word(Change change, Row row, Version own) {
        TableLayout layout = change.table().layout;
        boolean shown = change.write() != Write.DELETE && row.length() <= ROW_BYTES;
        return new Crossing.Conflict(
                pipeline,
                change.table().name,
                json(layout, row, layout.key().stream().mapToInt(Integer::intValue)),
                change.write(),
                Instant.EPOCH.plus(change.stamp().micros(), ChronoUnit.MICROS),
                own.write(),
                Instant.EPOCH.plus(own.commitMicros(), ChronoUnit.MICROS),
                change.stamp().stands(own, partner),
                shown ? json(layout, row, IntStream.range(0, row.columns())) : null);
    }

    private ConflictCounts count(ConflictCounts counts, Crossing.Conflict conflict) {
        boolean inserts = conflict.incoming() == Write.INSERT && conflict.local() == Write.INSERT;
        boolean deletes = conflict.incoming() == Write.DELETE || conflict.local() == Write.DELETE;
        return new ConflictCounts(
                counts.bothInserted() + (inserts ? 1 : 0),
                counts.bothUpdated() + (inserts || deletes ? 0 : 1),
                counts.updateAgainstDelete() + (deletes ? 1 : 0),
                counts.discarded() + (conflict.applied() ? 0 : 1),
                scheduler.now(),
                counts.recordedIn());
    }

    private static String json(TableLayout layout, Row row, IntStream columns) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.getFactory().createGenerator(text)) {
            json.writeStartObject();
            for (int index : columns.toArray()) {
                Column column = layout.columns().get(index);
                json.writeFieldName(column.name());
                if (row.valueLength(index) < 0) {
                    json.writeNull();
                } else {
                    JsonValues.write(column.type(), row.bytes(), row.valueOffset(index), row.valueLength(index), json);
                }
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
