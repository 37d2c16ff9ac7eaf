package dev.tailrace.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mutation.Mutations;
import org.junit.jupiter.api.Test;

class StructureMutationTest {
    private static final TableName TABLE = new TableName("s", "t");

    @Test
    void showCreateTable() {
        Mutations.ofText("""
                CREATE TABLE `t` (
                  `id` int(11) NOT NULL AUTO_INCREMENT COMMENT 'a (b',
                  `n` int DEFAULT nextval(`s`.`q`) CHECK (`n` > 0),
                  `at` timestamp NULL DEFAULT current_timestamp() ON UPDATE current_timestamp(),
                  PRIMARY KEY (`id`),
                  UNIQUE KEY `u` (`n`,`at` DESC) USING BTREE,
                  CONSTRAINT `c` CHECK ((`n` < 9)),
                  CONSTRAINT `f` FOREIGN KEY (`n`) REFERENCES `o`.`u` (`id`) ON DELETE CASCADE
                ) ENGINE=InnoDB""")
                .feed(text -> assertThat(
                                Structure.parse(TABLE, text).fixtures(TABLE).toList())
                        .doesNotContainNull());
    }
}
