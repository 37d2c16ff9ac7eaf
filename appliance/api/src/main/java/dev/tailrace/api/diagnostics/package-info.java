/** What support needs to know of a pipeline. */
@NullMarked
package dev.tailrace.api.diagnostics;

import org.jspecify.annotations.NullMarked;
