/** Capture on one agent and apply on another: choosing the two, and the link between them. */
@NullMarked
package dev.tailrace.console.relay;

import org.jspecify.annotations.NullMarked;
