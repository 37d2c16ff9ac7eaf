package dev.tailrace.sqlserver.prepare;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.conversions.Conversion;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.conversions.ThroughDriver;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.tables.TableColumn;
import java.util.Optional;

/**
 * A source's column and the target's that takes its values.
 *
 * @param index among the layout's columns
 * @param type in which the values are sent: the target's, or the one under its encryption when the driver encrypts
 */
public record Pairing(
        int index, Column source, TableColumn target, ColumnType type, Conversion conversion, Secrecy secrecy) {
    public enum Secrecy {
        NONE,
        /** The source has plain values, and the target's column is under Always Encrypted. */
        BY_DRIVER,
        /** Both columns are, with the same key, and nothing is decrypted on the way. */
        CIPHERTEXT
    }

    /**
     * Pairs one column of a layout.
     *
     * @throws FaultException when the table has no column that can take it
     */
    public static Pairing of(TableLayout layout, int index, TargetTable table) {
        Column source = layout.columns().get(index);
        TableColumn target = table.column(source.name())
                .filter(found -> found.name().equals(source.name())
                        || layout.columns().stream()
                                .noneMatch(other ->
                                        !other.equals(source) && other.name().equalsIgnoreCase(found.name())))
                .orElseThrow(() -> TableFault.TARGET_TABLE_MISMATCH.exception(
                        "Table " + table.name() + " has no column " + source.name() + "."));
        String named = "Column " + target.name() + " of table " + table.name();
        if (target.expression() != null || target.type().id() == ColumnType.ROWVERSION) {
            throw TableFault.TARGET_TABLE_MISMATCH.exception(
                    named + " is filled by the server, so it cannot take the source's values.");
        }
        Optional<Declarations.Encrypted> encrypted =
                Declarations.encrypted(target.type().declaration());
        Secrecy secrecy = encrypted.isEmpty()
                ? Secrecy.NONE
                : source.type() == LogicalType.NATIVE ? Secrecy.CIPHERTEXT : Secrecy.BY_DRIVER;
        ColumnType type = secrecy == Secrecy.BY_DRIVER ? encrypted.orElseThrow().plain() : target.type();
        Conversion conversion = Conversion.of(source, type, target.codePage())
                .orElseThrow(() -> TableFault.TARGET_TABLE_MISMATCH.exception(
                        named + " is " + target.type().declaration() + ", which does not take the source's "
                                + source.declaration() + "."));
        boolean finds = layout.key().contains(index);
        if (encrypted.isPresent()
                && (!layout.hasKey() || (finds && !encrypted.get().deterministic()))) {
            throw TableFault.TARGET_TABLE_MISMATCH.exception(
                    named + " is encrypted, and "
                            + (finds
                                    ? "is in the key, where randomized encryption hides every row."
                                    : "the table has no key to find rows by."),
                    finds ? "Encrypt it deterministically." : "Give the source's table a primary key.");
        }
        if (secrecy == Secrecy.BY_DRIVER && !ThroughDriver.takes(type)) {
            throw TableFault.TARGET_TABLE_MISMATCH.exception(
                    named + " is " + type.declaration() + ", which the driver cannot encrypt exactly.",
                    "Make it time(7).");
        }
        return new Pairing(
                index,
                source,
                target,
                type,
                secrecy == Secrecy.BY_DRIVER ? new ThroughDriver(conversion, type) : conversion,
                secrecy);
    }

    /** Fails unless the connection has column keys when it must encrypt, and none when its driver would encrypt ciphertext again. */
    public void requireKeys(boolean hasColumnKeys, TableName table) {
        if (secrecy == Secrecy.BY_DRIVER && !hasColumnKeys) {
            throw TableFault.TARGET_LACKS_PREREQUISITE.exception(
                    "Table " + table + " has Always Encrypted columns, and the connection has no key to encrypt with.",
                    "Give the connection a key-store and a key-store-password-file.");
        }
        if (secrecy == Secrecy.CIPHERTEXT && hasColumnKeys) {
            throw TableFault.TARGET_TABLE_MISMATCH.exception(
                    "Table " + table
                            + " takes the source's ciphertext, which a connection with a key-store would encrypt again.",
                    "Write it through a connection that has no key-store.");
        }
    }
}
