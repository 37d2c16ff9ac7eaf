/** Gathers changes until they commit. */
@NullMarked
package dev.tailrace.sqlserver.transactions;

import org.jspecify.annotations.NullMarked;
