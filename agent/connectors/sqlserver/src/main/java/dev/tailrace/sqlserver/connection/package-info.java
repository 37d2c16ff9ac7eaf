/** Sessions on a SQL Server database, and what their failures mean. */
@NullMarked
package dev.tailrace.sqlserver.connection;

import org.jspecify.annotations.NullMarked;
