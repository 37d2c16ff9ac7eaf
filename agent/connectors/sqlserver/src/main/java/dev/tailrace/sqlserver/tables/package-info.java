/** A database's tables as its server describes them today, and what became of their columns. */
@NullMarked
package dev.tailrace.sqlserver.tables;

import org.jspecify.annotations.NullMarked;
