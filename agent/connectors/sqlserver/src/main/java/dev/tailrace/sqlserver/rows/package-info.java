/** Stored rows, and their values in the logical types. */
@NullMarked
package dev.tailrace.sqlserver.rows;

import org.jspecify.annotations.NullMarked;
