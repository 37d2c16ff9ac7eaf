/** Seeded damage to valid input, and the judging of how a parser takes it. */
@NullMarked
package dev.tailrace.mutation;

import org.jspecify.annotations.NullMarked;
