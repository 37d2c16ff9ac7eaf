/** The end of a migration. */
@NullMarked
package dev.tailrace.console.cutover;

import org.jspecify.annotations.NullMarked;
