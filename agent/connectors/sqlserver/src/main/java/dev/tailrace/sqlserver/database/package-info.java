/** How a source database and its log stand, and what each mode asks of them. */
@NullMarked
package dev.tailrace.sqlserver.database;

import org.jspecify.annotations.NullMarked;
