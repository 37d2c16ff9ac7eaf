/** One TLS connection between two agents, and the channels on it. It knows nothing of what they carry. */
@NullMarked
package dev.tailrace.relay.link;

import org.jspecify.annotations.NullMarked;
