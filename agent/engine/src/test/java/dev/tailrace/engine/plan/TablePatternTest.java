package dev.tailrace.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.api.tables.TablePatterns;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePatternTest {
    private static final List<TableName> KNOWN = List.of(table("audit"), table("orders"), table("tmp1"), table("tmp2"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            public.*            | public   | orders         | true
            public.*            | public.x | orders         | false
            public.*            | public   | a.b            | true
            *                   | sales    | orders         | true
            *.orders            | sales    | orders         | true
            public.order        | public   | ORDER          | false
            public.order        | public   | orders         | false
            public.log_*_20*    | public   | log_eu_2026    | true
            public.a*a          | public   | a              | false
            public.a_c          | public   | abc            | false
            public.a+           | public   | aa             | false
            public.a.b          | public   | a.b            | true
            "a.b".c             | a.b      | c              | true
            public."*"          | public   | orders         | false
            public."*"          | public   | *              | true
            public."say ""x""\"   | public   | say "x"        | true
            public.Order "Lines"; -- | public | Order "Lines"; -- | true
            orders              | public   | orders         | false
            """)
    void matchesByPartAndTakesOnlyTheStarAsSpecial(String pattern, String schema, String table, boolean matches) {
        assertThat(new TablePattern(pattern).matches(new TableName(schema, table)))
                .isEqualTo(matches);
        TableName name = new TableName(schema, table);
        assertThat(new TablePatterns(List.of(pattern)).selects(name)).isEqualTo(matches);
        assertThat(new TablePattern(TablePattern.naming(name)).onlyName()).contains(name);
    }

    @Test
    void tablesThatAreNamedOneByOneAreNotComparedWithEveryTable() {
        AtomicInteger walks = new AtomicInteger();
        Set<TableName> offered = new HashSet<>(List.of(table("a"), table("b"))) {
            @Override
            public Stream<TableName> stream() {
                walks.incrementAndGet();
                return super.stream();
            }
        };

        assertThat(TablePatterns.unmatched(List.of("p.a", "p.b", "p.c", "p.*"), offered))
                .containsExactly("p.c");
        assertThat(walks).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.* !p.audit           | orders tmp1 tmp2
            !p.audit p.*           | orders tmp1 tmp2
            p.* !p.tmp*            | audit orders
            p.tmp2 p.* !p.tmp*     | audit orders tmp2
            p.audit p.o* !p.audit  | orders
            """)
    void anExclusionGoesFirstUnlessTheTableIsNamed(String patterns, String selected) {
        assertThat(KNOWN.stream().filter(patterns(patterns)::selects).map(TableName::name))
                .containsExactly(selected.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.*                | p.audit | p.* !p.audit
            p.audit p.orders   | p.audit | p.orders
            p.audit p.*        | p.audit | p.* !p.audit
            p.tmp1 p.tmp2 p.o* | p.tmp*  | p.o*
            p.tmp* p.o*        | p.tmp*  | p.o*
            p.tmp1 p.*         | p.tmp*  | p.* !p.tmp*
            """)
    void aRemovalBecomesAnExclusionOnlyWhereAStarWouldUndoIt(String before, String removed, String after) {
        assertThat(patterns(before).without(List.of(removed), KNOWN).texts()).containsExactly(after.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.* !p.audit    | p.audit | p.*
            p.* !"p".audit  | p.audit | p.*
            p.* !p.tmp*     | p.tmp1  | p.* !p.tmp* p.tmp1
            p.* !p.audit    | p.*     | p.* !p.audit
            p.orders        | p.a*    | p.orders p.a*
            """)
    void anAdditionEndsItsExclusionAndIsListedOnlyWhenNeeded(String before, String added, String after) {
        assertThat(patterns(before).with(List.of(added)).texts()).containsExactly(after.split(" "));
    }

    private static TablePatterns patterns(String words) {
        return new TablePatterns(List.of(words.split(" ")));
    }

    private static TableName table(String name) {
        return new TableName("p", name);
    }
}
