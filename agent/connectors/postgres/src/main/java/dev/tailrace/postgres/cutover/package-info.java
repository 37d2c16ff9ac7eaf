/** What a cut-over reads from a PostgreSQL source, and judges, creates and moves on a PostgreSQL target. */
@NullMarked
package dev.tailrace.postgres.cutover;

import org.jspecify.annotations.NullMarked;
