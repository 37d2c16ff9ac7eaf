package dev.tailrace.mysql.schemas;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.statements.Effect;
import dev.tailrace.mysql.statements.Effects;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.mysql.statements.Statements;
import dev.tailrace.mysql.types.Supply;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A table that is on no server, and a catalog that has it or nothing. */
final class Paper implements Present {
    static final TableName NAME = new TableName("db", "t");

    private static final String COLLATION = "utf8mb4_0900_ai_ci";

    private final Sketch today;

    /** The catalog has no table. */
    Paper() {
        today = null;
    }

    Paper(String columns) {
        today = sketch(columns);
    }

    /** A table with a key {@code id} and these further columns. */
    static Shape shape(String columns) {
        return Shape.of(definition(sketch(columns)));
    }

    static Account account(String sql, long mode) {
        LoggedStatement statement = Statements.of(sql, mode);
        Account account = Account.NOTHING;
        for (Effect effect : Effects.of(statement)) {
            if (effect instanceof Effect.OnTable one && one.table().equals(NAME)) {
                account = account.and(effect, statement);
            }
        }
        return Account.parse(account.text());
    }

    /** The proof, then each change. */
    static String told(Evolution evolution) {
        if (!(evolution instanceof Evolution.Reshaped reshaped)) {
            return evolution.getClass().getSimpleName();
        }
        assertThat(reshaped.why().isEmpty()).isEqualTo(reshaped.proof() == Evolution.Proof.EXACT);
        return Stream.concat(
                        Stream.of(reshaped.proof().name()),
                        reshaped.reshape().changes().stream()
                                .map(change -> change.toString().replaceAll("\\w+=", "")))
                .collect(joining(" "));
    }

    @Override
    public Optional<TableDefinition> table(TableName name) {
        return Optional.ofNullable(today).map(Paper::definition);
    }

    @Override
    public boolean offers(TableName name) {
        return today != null;
    }

    @Override
    public String defaultCollation(String charset) {
        return charset.equals("binary") ? charset : charset + "_general_ci";
    }

    private static Sketch sketch(String columns) {
        Sketch keyed = new Sketch(
                NAME, "t", COLLATION, List.of(new Slot("id", "int", "", false, Supply.WRITTEN)), Set.of("id"));
        Account adding = account("ALTER TABLE t ADD (" + columns + ")", 0);
        Rewriting rewriting =
                new Rewriting(keyed, adding.edits(), adding.alteration().session(), new Paper());
        assertThat(rewriting.isFollowed()).isTrue();
        return rewriting.now();
    }

    private static TableDefinition definition(Sketch table) {
        List<Descent> same = table.slots().stream()
                .map(slot -> new Descent(slot, slot, null))
                .toList();
        return new Verdict(table, table, same, new Paper())
                .reshaped(table.layout(), table.layout())
                .reshape()
                .now();
    }
}
