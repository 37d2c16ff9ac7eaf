/** Raising alerts, and sending them. */
@NullMarked
package dev.tailrace.appliance.alerts;

import org.jspecify.annotations.NullMarked;
