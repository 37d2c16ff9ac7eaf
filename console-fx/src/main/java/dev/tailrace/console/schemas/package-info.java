/** What the source has done to each table, and the decisions that this asks for. */
@NullMarked
package dev.tailrace.console.schemas;

import org.jspecify.annotations.NullMarked;
