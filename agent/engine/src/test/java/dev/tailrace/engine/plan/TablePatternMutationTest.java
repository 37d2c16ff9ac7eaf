package dev.tailrace.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.mutation.Mutations;
import org.junit.jupiter.api.Test;

class TablePatternMutationTest {
    @Test
    void anyTextIsAPatternThatMatchesOrDoesNot() {
        TableName other = new TableName("public", "order_lines_2024");

        Mutations.ofText("public.*", "p*c.order_*_20*", "\"a.\"\"b\".\"c*\"", "sales.orders")
                .feed(text -> {
                    TablePattern pattern = new TablePattern(text);
                    boolean matchesOther = pattern.matches(other);
                    pattern.onlyName().ifPresent(name -> {
                        assertThat(pattern.matches(name)).isTrue();
                        assertThat(matchesOther).isEqualTo(name.equals(other));
                    });
                });
    }
}
