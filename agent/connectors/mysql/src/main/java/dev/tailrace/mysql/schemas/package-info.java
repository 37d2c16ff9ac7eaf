/** What became of a table: the layout at a place in the log, and how much of a change can be proven. */
@NullMarked
package dev.tailrace.mysql.schemas;

import org.jspecify.annotations.NullMarked;
