/** Judges how a pipeline is doing, from readings and a clock, and says so in words. */
@NullMarked
package dev.tailrace.engine.health;

import org.jspecify.annotations.NullMarked;
