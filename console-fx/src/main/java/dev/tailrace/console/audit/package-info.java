/** Who did what. */
@NullMarked
package dev.tailrace.console.audit;

import org.jspecify.annotations.NullMarked;
