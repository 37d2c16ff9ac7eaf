/** Whether a server's log, and the slot in it, go on from where a pipeline stands. */
@NullMarked
package dev.tailrace.postgres.log;

import org.jspecify.annotations.NullMarked;
