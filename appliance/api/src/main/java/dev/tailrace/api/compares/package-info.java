/** Proving a copy against its source, and repairing it. */
@NullMarked
package dev.tailrace.api.compares;

import org.jspecify.annotations.NullMarked;
