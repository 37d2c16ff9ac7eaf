/**
 * Two pipelines that run between the same databases in opposite directions, and bring both to the same rows.
 *
 * <p>Two writes to a key conflict when each side made its own before it had the other's. That is read from the logs, and from no
 * clock: every transaction of an applier carries a {@link dev.tailrace.engine.twoway.Postmark} that says how far it has come, so
 * each write that follows in that log is known to have seen so much. Along one log, both what has been seen and the commit time only
 * rise. So of a key's writes only each side's last counts, and both sides judge that same pair.
 *
 * <p>A {@link dev.tailrace.engine.twoway.Scribe} keeps the last write to each key, and a {@link dev.tailrace.engine.twoway.Bout}
 * judges a batch of changes against those.
 */
@NullMarked
package dev.tailrace.engine.twoway;

import org.jspecify.annotations.NullMarked;
