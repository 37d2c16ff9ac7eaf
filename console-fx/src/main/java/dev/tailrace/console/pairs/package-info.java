/** Agents and their standbys. */
@NullMarked
package dev.tailrace.console.pairs;

import org.jspecify.annotations.NullMarked;
