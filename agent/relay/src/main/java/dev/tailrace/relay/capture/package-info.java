/** The capture agent's side of a relay: it serves the calls of an apply agent, and captures into a spool of its own. */
@NullMarked
package dev.tailrace.relay.capture;

import org.jspecify.annotations.NullMarked;
