/** Carries a source's changes of schema to a target, as far as they can be proven. */
@NullMarked
package dev.tailrace.engine.schemas;

import org.jspecify.annotations.NullMarked;
