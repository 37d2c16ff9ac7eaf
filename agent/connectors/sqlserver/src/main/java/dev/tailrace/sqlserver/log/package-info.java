/** The log's blocks and records, whatever file or function they come from. */
@NullMarked
package dev.tailrace.sqlserver.log;

import org.jspecify.annotations.NullMarked;
