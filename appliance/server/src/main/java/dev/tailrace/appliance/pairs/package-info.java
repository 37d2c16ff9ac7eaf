/** Agents that stand by for others, and their takeovers. */
@NullMarked
package dev.tailrace.appliance.pairs;

import org.jspecify.annotations.NullMarked;
