/** Gathering what support needs to know of a pipeline. */
@NullMarked
package dev.tailrace.appliance.diagnostics;

import org.jspecify.annotations.NullMarked;
