/** Capture on one agent, and apply on another. */
@NullMarked
package dev.tailrace.api.relay;

import org.jspecify.annotations.NullMarked;
