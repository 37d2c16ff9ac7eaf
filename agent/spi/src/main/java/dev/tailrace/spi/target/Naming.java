package dev.tailrace.spi.target;

import dev.tailrace.api.tables.TableName;

/** How a target names its tables. */
public interface Naming {
    /** The schema that a table goes into when the pipeline names none. */
    String schemaFor(TableName source);

    /** The name in the one spelling that all names of that table share here. */
    default TableName spell(TableName name) {
        return name;
    }

    /** Whether the target keeps this name for its ledger. */
    boolean isReserved(TableName name);

    /** Given this target's identity, what it shares with every target on which a name means the same table. */
    default String scope(String identity) {
        return identity;
    }

    /** Whether a name here means the same table as in another database, as it does where a server's databases are its schemas. */
    default boolean sharesTablesWith(String identity) {
        return false;
    }
}
