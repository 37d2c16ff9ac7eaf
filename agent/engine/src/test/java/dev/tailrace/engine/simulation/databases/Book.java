package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.Ledger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One pipeline's ledger on a target. */
final class Book {
    final Map<TableName, Ledger.Entry> tables = new TreeMap<>();
    final Map<TableName, Map<Integer, Long>> ranges = new TreeMap<>();
    long epoch;

    /** The latest epoch that has claimed it in truth, whatever the claim said. */
    long rightfulEpoch;

    /** 0 until a load has begun. */
    long load;

    String source;
    Position position;

    Book copy() {
        Book copy = new Book();
        copy.tables.putAll(tables);
        ranges.forEach((table, copied) -> copy.ranges.put(table, new TreeMap<>(copied)));
        copy.epoch = epoch;
        copy.rightfulEpoch = rightfulEpoch;
        copy.load = load;
        copy.source = source;
        copy.position = position;
        return copy;
    }

    Ledger.Contents contents() {
        return new Ledger.Contents(source, position, List.copyOf(tables.values()), copy().ranges);
    }
}
