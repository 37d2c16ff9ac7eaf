/** What an apply agent asks of a capture agent, and how that is written on a channel. */
@NullMarked
package dev.tailrace.relay.calls;

import org.jspecify.annotations.NullMarked;
