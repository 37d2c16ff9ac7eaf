/** Reading tables in ranges, in a state that is exactly a position of the log. */
@NullMarked
package dev.tailrace.sqlserver.load;

import org.jspecify.annotations.NullMarked;
