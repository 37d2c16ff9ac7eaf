package dev.tailrace.console.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableChoiceModelTest {
    private static final Check REFUSAL =
            Check.failed("Replica identity", TableFault.TABLE_WITHOUT_IDENTITY.fault("No key."));

    private final TableChoiceModel model = new TableChoiceModel();

    @Test
    void searchesAddUpAcrossTenThousandTables() {
        model.show(IntStream.range(0, 10_000)
                .mapToObj(number -> table("public", "t" + number, null))
                .toList());

        for (String search : List.of("t999", "t123")) {
            model.rows.search.set(search);
            model.choose(model.rows.shown(), true);
        }

        assertThat(model.patterns(false)).hasSize(22).contains("public.t9999", "public.t123");
    }

    @Test
    void aWholeSchemaIsOnePatternUnlessItHasATableThatCannotBeUsed() {
        model.show(List.of(
                table("a", "one", null),
                table("a", "two", null),
                table("b", "one", null),
                table("b", "keyless", REFUSAL)));

        model.toggle(model.rows.shown());

        assertThat(model.patterns(false)).containsExactly("a.*", "b.one");
    }

    @Test
    void toPickUpNewTablesASchemaIsItsPatternLessWhatWasNotChosen() {
        model.show(List.of(table("a", "one", null), table("a", "two", null), table("b", "one", null)));
        model.choose(model.rows.shown().subList(0, 1), true);

        assertThat(model.patterns(true)).containsExactly("a.*", "!a.two");
    }

    @Test
    void aNameThatLooksLikeAPatternIsQuoted() {
        model.show(List.of(table("a.b", "*", null), table("a.b", "say \"x\"", null), table("a.b", "other", null)));

        model.choose(model.rows.shown().subList(0, 2), true);

        assertThat(model.patterns(false)).containsExactly("\"a.b\".\"*\"", "\"a.b\".\"say \"\"x\"\"\"");
    }

    @Test
    void listingAgainKeepsTheChoiceOfWhatIsStillUsable() {
        model.show(List.of(table("a", "kept", null), table("a", "broken", null), table("a", "dropped", null)));
        model.choose(model.rows.shown(), true);

        model.show(List.of(table("a", "kept", null), table("a", "broken", REFUSAL), table("a", "new", null)));

        assertThat(model.patterns(false)).containsExactly("a.kept");
    }

    private static TableSummary table(String schema, String name, Check refusal) {
        return new TableSummary(new TableName(schema, name), 0, refusal);
    }
}
