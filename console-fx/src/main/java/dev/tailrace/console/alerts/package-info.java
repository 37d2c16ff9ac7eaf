/** Alerts, and the channels that they are sent to. */
@NullMarked
package dev.tailrace.console.alerts;

import org.jspecify.annotations.NullMarked;
