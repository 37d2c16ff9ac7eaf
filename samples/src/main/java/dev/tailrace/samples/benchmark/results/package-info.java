/** What was measured, as tables and as a chart. */
@NullMarked
package dev.tailrace.samples.benchmark.results;

import org.jspecify.annotations.NullMarked;
