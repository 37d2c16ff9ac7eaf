/** Whether a database and its tables can be read in a mode, and which other mode could if not. */
@NullMarked
package dev.tailrace.sqlserver.checks;

import org.jspecify.annotations.NullMarked;
