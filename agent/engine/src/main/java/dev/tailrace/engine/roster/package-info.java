/** Which tables a pipeline has, what was ordered for them and found out about them, and what follows for a ledger. */
@NullMarked
package dev.tailrace.engine.roster;

import org.jspecify.annotations.NullMarked;
