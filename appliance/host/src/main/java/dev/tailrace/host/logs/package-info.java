/** The log files of a server. */
@NullMarked
package dev.tailrace.host.logs;

import org.jspecify.annotations.NullMarked;
