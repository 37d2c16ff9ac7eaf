/** Writes rows and the ledger to a SQL Server target, and reads them back. */
@NullMarked
package dev.tailrace.sqlserver.apply;

import org.jspecify.annotations.NullMarked;
