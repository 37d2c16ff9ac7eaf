/** Compares, the keys that they find, and repairs. */
@NullMarked
package dev.tailrace.console.compares;

import org.jspecify.annotations.NullMarked;
