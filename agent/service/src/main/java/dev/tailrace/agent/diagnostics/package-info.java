/** What an agent hands to support, and what it keeps back. */
@NullMarked
package dev.tailrace.agent.diagnostics;

import org.jspecify.annotations.NullMarked;
