/** What happens to a pipeline's tables while it runs: additions, removals, resyncs and changes of schema. */
@NullMarked
package dev.tailrace.api.schemas;

import org.jspecify.annotations.NullMarked;
