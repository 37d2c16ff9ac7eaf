/** Compares a target with its source while both change, and repairs the rows that differ. */
@NullMarked
package dev.tailrace.engine.compare;

import org.jspecify.annotations.NullMarked;
