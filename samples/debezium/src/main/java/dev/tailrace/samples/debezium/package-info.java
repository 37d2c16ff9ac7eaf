/** Debezium from PostgreSQL to PostgreSQL, in a process that the benchmark drives. */
@NullMarked
package dev.tailrace.samples.debezium;

import org.jspecify.annotations.NullMarked;
