/** SQL Server, Azure SQL and SQL database in Fabric. */
@NullMarked
package dev.tailrace.sqlserver;

import org.jspecify.annotations.NullMarked;
