package dev.tailrace.mysql.prepare;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.target.Naming;
import java.util.Locale;

/**
 * A database is a schema, so every table of a server has one name on it.
 *
 * @param identity the target's, which is its server's and then its database
 * @param foldsCase whether {@code lower_case_table_names} is set
 */
record MysqlNaming(String identity, String database, boolean foldsCase) implements Naming {
    /** Of the ledger's tables, and of temporary tables, which would hide others of their names. */
    private static final String OWN_PREFIX = "tailrace_";

    @Override
    public String schemaFor(TableName source) {
        return database;
    }

    @Override
    public TableName spell(TableName name) {
        return foldsCase
                ? new TableName(
                        name.schema().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
                : name;
    }

    /** In any database, since another connection may keep its ledger there. */
    @Override
    public boolean isReserved(TableName name) {
        return name.name().startsWith(OWN_PREFIX);
    }

    @Override
    public String scope(String own) {
        return own.substring(0, own.length() - database.length());
    }

    @Override
    public boolean sharesTablesWith(String other) {
        return other.startsWith(scope(identity));
    }
}
