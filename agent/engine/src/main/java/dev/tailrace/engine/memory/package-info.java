/** Shares the agent's heap among its pipelines. */
@NullMarked
package dev.tailrace.engine.memory;

import org.jspecify.annotations.NullMarked;
