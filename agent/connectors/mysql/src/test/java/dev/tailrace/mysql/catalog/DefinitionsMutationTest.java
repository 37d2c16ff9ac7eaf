package dev.tailrace.mysql.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import dev.tailrace.mysql.types.MysqlType;
import org.junit.jupiter.api.Test;

/** What a server says of its tables, as text. */
class DefinitionsMutationTest {
    @Test
    void showCreateTable() {
        Mutations.ofText("""
                CREATE TABLE `t(` (
                  `id` int(11) NOT NULL COMMENT 'a, \\\\'' (b',
                  `total` decimal(9,2) GENERATED ALWAYS AS ((`id` * 2)) STORED,
                  CONSTRAINT `f` FOREIGN KEY (`id`) REFERENCES `u` (`id`) ON DELETE CASCADE
                ) ENGINE=InnoDB""")
                .feed(text -> CreateTable.parse(text)
                        .expression("total")
                        .ifPresent(found -> assertThat(text).contains(found)));
    }

    @Test
    void columnTypes() {
        Mutations.ofText(
                        "decimal(9,2) unsigned zerofill",
                        "enum('a','b''c','d\\\\e') CHARACTER SET latin1",
                        "varchar(20) CHARACTER SET utf8mb4",
                        "datetime(6)")
                .feed(text -> MysqlType.parse(text)
                        .ifPresent(type -> assertThat(type.extent()).isNotNull()));
    }

    @Test
    void generationExpressions() {
        Mutations.ofText("concat(`a``b`,_latin1\\'caf\u00e9\\\\n\\',_utf8mb4\\'it\\\\\\'s\\')")
                .feed(Expressions::fromMysql);
    }
}
