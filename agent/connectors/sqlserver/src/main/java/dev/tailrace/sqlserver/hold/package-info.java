/** A pipeline's hold on a source: its marks, and the watch for what no stream tells. */
@NullMarked
package dev.tailrace.sqlserver.hold;

import org.jspecify.annotations.NullMarked;
