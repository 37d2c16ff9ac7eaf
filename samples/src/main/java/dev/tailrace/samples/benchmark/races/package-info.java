/** How a peer is timed, and on which servers. */
@NullMarked
package dev.tailrace.samples.benchmark.races;

import org.jspecify.annotations.NullMarked;
