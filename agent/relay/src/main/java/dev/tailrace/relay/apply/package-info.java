/** The apply agent's side of a relay: a source whose calls a capture agent serves. */
@NullMarked
package dev.tailrace.relay.apply;

import org.jspecify.annotations.NullMarked;
