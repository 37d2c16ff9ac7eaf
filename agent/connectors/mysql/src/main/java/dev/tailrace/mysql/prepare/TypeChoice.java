package dev.tailrace.mysql.prepare;

import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.tables.TableDefinition;
import org.jspecify.annotations.Nullable;

/** The type that a source's column gets on a target, or why none will do. It rests on no connection. */
public sealed interface TypeChoice {
    /**
     * A type that holds the column's values.
     *
     * @param declaration as {@link MysqlType#parse} reads it
     */
    record Declared(String declaration, @Nullable String collation) implements TypeChoice {
        static Declared plain(String declaration) {
            return new Declared(declaration, null);
        }

        static Declared text(String type, String collation) {
            return new Declared(MysqlType.declaration(type, CollationNames.charsetOf(collation)), collation);
        }

        MysqlType type() {
            return MysqlType.parse(declaration).orElseThrow();
        }

        /** Whether both mean one type. The servers spell some differently, and not as they were declared. */
        boolean isSame(Declared other) {
            return spelling().equals(other.spelling())
                    && CollationNames.modern(String.valueOf(collation))
                            .equals(CollationNames.modern(String.valueOf(other.collation)));
        }

        /** Its declaration, in the one way that all servers share. */
        String spelling() {
            return declaration
                    .replaceFirst("^(\\w*int|year)\\(\\d+\\)|^(\\w*time\\w*)\\(0\\)", "$1$2")
                    .replaceFirst("^geomcollection", "geometrycollection")
                    .replaceFirst(" utf8$", " utf8mb3");
        }

        /** The same length and kind of text. */
        Declared under(String otherCollation) {
            return text(declaration.substring(0, declaration.lastIndexOf(" CHARACTER SET ")), otherCollation);
        }

        /** As DDL has it. */
        public String sql() {
            return collation == null ? declaration : declaration + " COLLATE " + collation;
        }
    }

    /**
     * No type holds them all.
     *
     * @param reason as a clause
     * @param wayOut as a sentence
     */
    record None(String reason, String wayOut) implements TypeChoice {}

    /** For one of the table's attributes, before the limits of a row and of a key have their say. */
    static TypeChoice of(TableDefinition table, String column, Dialect dialect) {
        return Types.choose(
                SourceColumn.of(table).stream()
                        .filter(each -> each.name().equals(column))
                        .findFirst()
                        .orElseThrow(),
                dialect);
    }
}
