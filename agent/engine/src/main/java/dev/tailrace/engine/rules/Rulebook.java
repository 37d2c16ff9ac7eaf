package dev.tailrace.engine.rules;

import dev.tailrace.api.engines.Output;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.rules.Treatment;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.values.MappedTarget;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Dialect;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetCatalog;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One target's rules and mappings of values. It is safe for use by many threads. */
public final class Rulebook {
    private final PipelineSpec.TargetSpec target;
    private final Output output;
    private final Dialect dialect;
    private final @Nullable Secret maskKey;
    private final boolean wayBack;
    private final Map<TableName, Ruling> rulings = new ConcurrentHashMap<>();
    private final Map<TableName, Cut> latest = new ConcurrentHashMap<>();

    /** {@code wayBack} says that the target has the originals of the source's tables. */
    public Rulebook(
            PipelineSpec.TargetSpec target, Output output, Dialect dialect, @Nullable Secret maskKey, boolean wayBack) {
        this.wayBack = wayBack;
        this.target = target;
        this.output = output;
        this.dialect = dialect;
        this.maskKey = maskKey;
    }

    public PipelineSpec.TargetSpec target() {
        return target;
    }

    public Output output() {
        return output;
    }

    public Ruling ruling(TableName table) {
        return rulings.computeIfAbsent(
                table, any -> new Ruling(Treatment.name(target, table, table.schema()), Treatment.of(target, table)));
    }

    /** Whether the target gets a table's rows as they are, but for its mappings. */
    public boolean leavesAlone(TableName table) {
        return ruling(table).treatment().equals(Treatment.NONE);
    }

    /**
     * A new one.
     *
     * @throws FaultException when the rules do not fit the layout
     */
    public RowCutter cutter(TableLayout layout) {
        return new RowCutter(cut(layout), maskKey);
    }

    /**
     * A table as the target is to have it.
     *
     * @throws FaultException when the rules do not fit it
     */
    public TargetCatalog.Placement place(TableDefinition table, TableName name) {
        TableName source = table.layout().name();
        TableDefinition cut = leavesAlone(source) ? table : Definitions.cut(table, cut(table.layout()));
        String alias = ruling(source).alias().name();
        TargetCatalog.Placement placement = MappedTarget.place(
                alias.equals(source.name()) ? cut : Definitions.renamed(cut, alias), name, target.values());
        return wayBack ? placement.onTheWayBack() : placement;
    }

    /**
     * What a change of the source's table is to the target's, whose rows stay.
     *
     * @throws FaultException when those rows would be wrong, the rules no longer fit, or they would let through what they hid
     */
    public Reshape reshape(Reshape reshape) {
        TableName table = reshape.was().name();
        if (leavesAlone(table)) {
            return reshape;
        }
        Treatment treatment = ruling(table).treatment();
        requireStillHidden(table, reshape.changes(), treatment);
        Reshape cut = refit(reshape, treatment);
        Cut was = cut(reshape.was());
        Cut now = cut(reshape.now().layout());
        boolean outdated = !made(was).equals(made(now))
                || reshape.changes().stream().anyMatch(change -> outdates(change, treatment, now.inputs()));
        if (outdated) {
            throw RuleFault.RULE_INVALID.exception(
                    "The rules on " + target.connection() + " now make something else of the rows of table " + table
                            + ".",
                    "Resync the table.");
        }
        return cut;
    }

    /** The same for a table that was made under some treatment, and whose rows do not count. */
    public Reshape refit(Reshape reshape, Treatment built) {
        TableName table = reshape.was().name();
        if (leavesAlone(table) && built.equals(Treatment.NONE)) {
            return reshape;
        }
        Exposure.ofMasks(reshape.now(), ruling(table).treatment()).stream()
                .findFirst()
                .ifPresent(flaw -> {
                    throw new FaultException(flaw.fault(table.toString(), target.connection()));
                });
        Cut now = cut(reshape.now().layout());
        return Definitions.reshape(reshape, cut(built, reshape.was()), now, (added, piece) -> fill(added, piece, now));
    }

    /** As {@link Exposure#requireStillHidden}. */
    public void requireStillHidden(TableName table, List<TableChange> changes, Treatment built) {
        Exposure.requireStillHidden(table, changes, built, ruling(table).treatment(), target.connection());
    }

    /** The rules for messages in some layout, whose table has had an earlier treatment. They are these, unless those are {@linkplain Interim ahead} of it. */
    public Rulebook after(Treatment earlier, TableLayout layout) {
        Ruling asked = ruling(layout.name());
        Predicate<Treatment> fits = treatment ->
                new Cutting(treatment, layout, dialect, output).flaws().isEmpty();
        if (asked.treatment().equals(earlier)
                || (!Interim.isAhead(asked.treatment(), earlier, layout) && fits.test(asked.treatment()))) {
            return this;
        }
        return Stream.of(Interim.hidingToo(asked.treatment(), earlier), Interim.hidingToo(earlier, asked.treatment()))
                .filter(fits)
                .findFirst()
                .map(treatment -> {
                    Rulebook interim = new Rulebook(target, output, dialect, maskKey, wayBack);
                    interim.rulings.put(layout.name(), new Ruling(asked.alias(), treatment));
                    return interim;
                })
                .orElse(this);
    }

    Cutting cutting(TableLayout layout) {
        return new Cutting(ruling(layout.name()).treatment(), layout, dialect, output);
    }

    Cut cut(TableLayout layout) {
        Cut known = latest.get(layout.name());
        if (known == null || !known.source().equals(layout)) {
            known = cut(ruling(layout.name()).treatment(), layout);
            latest.put(layout.name(), known);
        }
        return known;
    }

    private Cut cut(Treatment treatment, TableLayout layout) {
        Cutting cutting = new Cutting(treatment, layout, dialect, output);
        if (!cutting.flaws().isEmpty()) {
            throw new FaultException(cutting.flaws().get(0).fault(layout.name().toString(), target.connection()));
        }
        return cutting.cut();
    }

    private static List<Column> made(Cut cut) {
        return cut.pieces().stream()
                .filter(piece -> piece.source() < 0)
                .map(Piece::column)
                .toList();
    }

    /** {@code inputs} are the columns that expressions read afterwards. */
    private static boolean outdates(TableChange change, Treatment treatment, Set<String> inputs) {
        if (change instanceof TableChange.Renamed renamed) {
            return inputs.contains(renamed.to())
                    || treatment.keeps(renamed.from()) != treatment.keeps(renamed.to())
                    || !Objects.equals(
                            treatment.mask().get(renamed.from()),
                            treatment.mask().get(renamed.to()));
        }
        return change instanceof TableChange.Added added && inputs.contains(added.column());
    }

    /** A default is masked as any value is. */
    private @Nullable String fill(TableChange.Added added, Piece piece, Cut now) {
        if (added.fill() == null || !(piece instanceof Piece.Masked masked)) {
            return added.fill();
        }
        byte[] value = HexFormat.of().parseHex(added.fill());
        Bytes row = new Bytes(0).putShort(1).putInt(value.length).put(value, 0, value.length);
        Bytes out = new Bytes(0);
        LogicalType type = now.source().columns().get(masked.source()).type();
        new Masks(maskKey).write(masked.mask(), type, new Row().wrap(row.array(), 0, row.size()), 0, out);
        return Bytes.getInt(out.array(), 0) < 0
                ? null
                : HexFormat.of().formatHex(out.array(), Integer.BYTES, out.size());
    }
}
