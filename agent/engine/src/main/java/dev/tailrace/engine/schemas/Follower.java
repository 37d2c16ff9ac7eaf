package dev.tailrace.engine.schemas;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Alters nothing, and goes on once the target's users have made the same change as the source's. With both sides written, an
 * alteration would come back as the other side's own, and its default would overwrite what that side has.
 *
 * @param misfit says why the target cannot take a table as it is defined
 */
public record Follower(
        Reshaper reshaper, Historian historian, Chronicle chronicle, Function<TableDefinition, Optional<Fault>> misfit)
        implements Carrier {
    @Override
    public TableRecord before(TargetSession session, TableRecord was, Sign sign, Position at, boolean midway) {
        return follow(was.with(was.standing().altering(at)), reshaper.explain(was, sign), at);
    }

    @Override
    public @Nullable TableRecord within(TargetSession session, TableRecord table, Sign sign, Position at) {
        return reshaper.explain(table, sign) instanceof Evolution.Reshaped change ? follow(table, change, at) : null;
    }

    @Override
    public TableRecord sighted(TargetSession session, TableRecord was, TableDefinition today, Position at) {
        TableRecord table = follow(was, reshaper.explain(was, Sign.Layout.of(today)), at);
        return table.isStreaming() ? table.with(Shape.of(today)) : table;
    }

    @Override
    public Optional<TableRecord> excuse(TargetSession session, List<TableRecord> tables, Fault refusal, Position at) {
        return Optional.empty();
    }

    private TableRecord follow(TableRecord table, Evolution evolution, Position at) {
        if (evolution instanceof Evolution.Unlogged unlogged) {
            return chronicle.doubt(table, unlogged.fault(), at);
        }
        if (evolution instanceof Evolution.Detached detached) {
            return chronicle.hold(table, detached.fault(), at);
        }
        Evolution.Reshaped change = (Evolution.Reshaped) evolution;
        TableRecord followed = table.with(Reshapes.after(table.shape(), change.reshape()));
        if (!change.reshape().changes().isEmpty()) {
            String summary = Reshapes.summary(change.reshape());
            requireFit(table.source(), summary);
            followed = chronicle.note(followed, SchemaEvent.Kind.CARRIED, at, summary + " The target fits already.");
        }
        return change.proof() == Evolution.Proof.COLUMNS_ONLY
                ? chronicle.doubt(
                        followed,
                        TableFault.TABLE_MAY_DIFFER.fault(
                                "Each side has filled table " + table.source() + " by itself. " + change.why(),
                                "Compare the table."),
                        at)
                : followed;
    }

    private void requireFit(TableName table, String summary) {
        historian
                .describe(List.of(table), (name, fault) -> {
                    throw new FaultException(fault);
                })
                .values()
                .stream()
                .flatMap(today -> misfit.apply(today).stream())
                .findFirst()
                .ifPresent(why -> {
                    throw ReverseFault.BOTH_WAYS_SCHEMA_DIFFERS.exception(
                            "Table " + table + " changed on the source, and not on " + chronicle.target() + ". "
                                    + summary + " " + why.message());
                });
    }
}
