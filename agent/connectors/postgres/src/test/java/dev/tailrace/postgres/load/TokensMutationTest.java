package dev.tailrace.postgres.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.postgres.catalog.Pedigree;
import dev.tailrace.postgres.connection.Identity;
import dev.tailrace.postgres.log.Witness;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a pipeline keeps in a target's ledger, in the source's own terms. */
class TokensMutationTest {
    @Test
    void snapshots() {
        Mutations.ofText("740:748:741,745", "4294967290:4294967300:").feed(text -> {
            Visibility seen = new Visibility(text);
            assertThat(seen.test(742)).isEqualTo(seen.test(742 + (1L << 32)));
        });
    }

    @Test
    void ranges() {
        Mutations.ofText(new Pages(16_400, 16_410, 0, 128, "\"public\".\"a b\"")
                        .range(1)
                        .bounds())
                .feed(bounds -> {
                    Pages pages = Pages.parse(new Split.Range(bounds, 1));
                    assertThat(Pages.parse(pages.range(1))).isEqualTo(pages);
                });
    }

    @Test
    void witnesses() {
        Mutations.of(new Witness(1, 2, 3, 4, 5).position(8).witness())
                .feed(bytes -> Witness.of(Position.of(8).withWitness(bytes))
                        .ifPresent(
                                read -> assertThat(read.position(8).witness()).isEqualTo(bytes)));
    }

    @Test
    void identities() {
        Mutations.ofText(new Identity("-7312", 2, "5432", "16384", "main").text())
                .feed(text -> Identity.parse(text)
                        .ifPresent(read -> assertThat(read.text()).isEqualTo(text)));
    }

    @Test
    void pedigrees() {
        TableLayout layout = new TableLayout(
                new TableName("public", "t"),
                "16400",
                List.of(new Column("id", LogicalType.INT32, "integer", "23:-1")),
                List.of(0),
                List.of("total"));
        Mutations.ofText("1 -90 p731 d0 g-48213 u0")
                .feed(text -> Pedigree.parse(text, layout)
                        .ifPresent(read ->
                                assertThat(Pedigree.parse(read.text(), layout)).contains(read)));
    }
}
