/** What the sources are given to do. */
@NullMarked
package dev.tailrace.samples.benchmark.workloads;

import org.jspecify.annotations.NullMarked;
