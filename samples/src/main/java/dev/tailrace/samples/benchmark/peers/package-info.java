/** The replicators that race. */
@NullMarked
package dev.tailrace.samples.benchmark.peers;

import org.jspecify.annotations.NullMarked;
