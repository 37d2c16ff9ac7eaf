/** Prints the committed changes in files, with no server. */
@NullMarked
package dev.tailrace.sqlserver.inspect;

import org.jspecify.annotations.NullMarked;
