/** Agents that stand by for others. */
@NullMarked
package dev.tailrace.api.pairs;

import org.jspecify.annotations.NullMarked;
