package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.statements.Coding;
import dev.tailrace.mysql.statements.DeclaredType;
import dev.tailrace.mysql.statements.UnreadException;
import dev.tailrace.mysql.types.MysqlType;

/** Settles the collation of a column or a table, and with it the character set. */
final class Codings {
    private Codings() {}

    static String charsetOf(String collation) {
        return Collations.canonical(collation.split("_", -1)[0]);
    }

    /**
     * The collation that a definition comes to.
     *
     * @param inherited what it has if it says nothing
     * @throws UnreadException when that cannot be told
     */
    static String collation(Coding coding, String inherited, Present present) {
        String charset = coding.charset().isEmpty() ? charsetOf(inherited) : coding.charset();
        String collation;
        if (!coding.collation().isEmpty()) {
            // MariaDB has names that go with any character set.
            collation = coding.collation().startsWith("uca") ? charset + "_" + coding.collation() : coding.collation();
        } else if (coding.binary() && !charset.equals(Collations.BINARY)) {
            collation = charset + "_bin";
        } else {
            collation = coding.charset().isEmpty() ? inherited : present.defaultCollation(charset);
        }
        if (Collations.width(charsetOf(collation)) == 0) {
            throw new UnreadException();
        }
        return collation;
    }

    /**
     * What {@code CONVERT TO} makes of a column: a TEXT grows until it holds as many characters as it did.
     *
     * @throws UnreadException when the server may have made another type of it
     */
    static Slot converted(Slot slot, String collation) {
        MysqlType type = MysqlType.parse(slot.declaration()).orElse(null);
        String was = type == null ? null : type.charset();
        if (type == null || was == null || was.equals(Collations.BINARY)) {
            return slot;
        }
        String charset = charsetOf(collation);
        long width = Collations.width(charset);
        if (charset.equals(Collations.BINARY) || Collations.width(was) == 0 || type.length() * width > 0xFFFF) {
            throw new UnreadException();
        }
        String name = type.kind().width() > 0
                ? DeclaredType.holding(type.extent().size() / Collations.width(was) * width) + "text"
                : slot.declaration().substring(0, slot.declaration().lastIndexOf(" CHARACTER SET "));
        return new Slot(slot.name(), MysqlType.declaration(name, charset), collation, slot.nullable(), slot.supply());
    }
}
