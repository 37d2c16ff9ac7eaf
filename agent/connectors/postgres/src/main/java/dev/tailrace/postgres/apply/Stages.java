package dev.tailrace.postgres.apply;

import dev.tailrace.postgres.wire.BoundColumn;
import dev.tailrace.postgres.wire.BoundTable;
import dev.tailrace.postgres.wire.Command;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.postgres.wire.Outbox;
import dev.tailrace.spi.changes.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * A session's staging tables. Tables whose columns are sent alike share one. Each that a transaction uses holds up to three
 * locks until the commit, out of the few thousand that a server has, so their number is bounded.
 */
final class Stages {
    private static final int IN_A_TRANSACTION = 100;
    private static final int KEPT = 200;

    private final Transaction transaction;
    private final Map<List<String>, Stage> byShape = new HashMap<>();
    private final Set<Stage> made = new HashSet<>();
    private final Set<Stage> inUse = new HashSet<>();

    Stages(Transaction transaction) {
        this.transaction = transaction;
    }

    /** Its table is made when it is first used. */
    Stage of(BoundTable table) {
        return byShape.computeIfAbsent(
                table.columns().stream().map(BoundColumn::sentAs).toList(),
                shape -> new Stage("pg_temp.tailrace_stage_" + byShape.size()));
    }

    /** Whether a writer that has another way should use this stage. */
    boolean canSpare(Stage stage) {
        return inUse.size() < IN_A_TRANSACTION || inUse.contains(stage);
    }

    /** Stages these columns of the producer's rows, has {@code use} send a statement for that many, and clears them. */
    void with(
            BoundTable table,
            Statements statements,
            List<Integer> columns,
            Consumer<Consumer<Row>> producer,
            LongConsumer use) {
        Stage stage = of(table);
        String doing = "staging rows for table " + table.name();
        Conversation conversation = transaction.in();
        inUse.add(stage);
        if (made.add(stage)) {
            conversation.sendOnce(statements.createStage(), doing);
        }
        BiConsumer<Row, Outbox> encoder = (row, out) -> {
            long before = out.size();
            table.encode(row, columns, out.putShort(columns.size()));
            stage.count(out.size() - before);
        };
        use.accept(conversation.copy(new Command(statements.copyToStage(columns), doing), encoder, producer));
        stage.clear(conversation, doing);
    }

    /** Call it before each commit. */
    void finish() {
        inUse.clear();
        if (made.size() > KEPT) {
            made.clear();
            transaction.in().sendOnce("DISCARD TEMP", "dropping staging tables");
        }
    }

    /** A rollback may have taken any of the tables. */
    void forget() {
        inUse.clear();
        made.clear();
    }
}
