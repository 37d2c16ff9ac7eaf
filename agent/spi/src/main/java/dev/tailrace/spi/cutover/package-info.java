/** What a cut-over asks of a source and a target, beyond their rows. */
@NullMarked
package dev.tailrace.spi.cutover;

import org.jspecify.annotations.NullMarked;
