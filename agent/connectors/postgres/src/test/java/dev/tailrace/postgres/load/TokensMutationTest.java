package dev.tailrace.postgres.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.source.Split;
import org.junit.jupiter.api.Test;

/** What a load keeps in a target's ledger, in the source's own terms. */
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
}
