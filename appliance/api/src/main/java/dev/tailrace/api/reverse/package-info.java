/** Pipelines that run the other way, after another or beside it. */
@NullMarked
package dev.tailrace.api.reverse;

import org.jspecify.annotations.NullMarked;
