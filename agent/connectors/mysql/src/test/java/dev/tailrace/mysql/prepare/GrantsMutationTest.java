package dev.tailrace.mysql.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import java.util.List;
import org.junit.jupiter.api.Test;

class GrantsMutationTest {
    @Test
    void aLineOfShowGrantsGivesAtMostWhatWasAskedAbout() {
        List<String> asked = List.of("SELECT", "ALTER");
        Mutations.ofText(
                        "GRANT SELECT, INSERT ON `sh\\_p%``x`.* TO `u`@`%`",
                        "REVOKE ALL PRIVILEGES ON *.* FROM `u`@`%`")
                .feed(line -> assertThat(new Grants(List.of(line)).lacking("sh_p_of_the_north`x", asked))
                        .isSubsetOf(asked));
    }
}
