package dev.tailrace.mysql.catalog;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.Optional;

/** The source's catalog as it is now, which may be far ahead of any place in the log. */
public interface Present {
    /** Empty when there is no such table, or it has a column of an unknown type. */
    Optional<TableDefinition> table(TableName name);

    /**
     * Whether a table of this name is there.
     *
     * @throws FaultException when one is, and cannot be replicated
     */
    boolean offers(TableName name);

    /** Empty for a character set that the server lacks. */
    String defaultCollation(String charset);
}
