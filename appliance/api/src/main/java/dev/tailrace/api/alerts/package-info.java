/** Alerts, and the channels that they are sent to. */
@NullMarked
package dev.tailrace.api.alerts;

import org.jspecify.annotations.NullMarked;
