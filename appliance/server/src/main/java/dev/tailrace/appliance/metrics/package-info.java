/** Figures for Prometheus. */
@NullMarked
package dev.tailrace.appliance.metrics;

import org.jspecify.annotations.NullMarked;
