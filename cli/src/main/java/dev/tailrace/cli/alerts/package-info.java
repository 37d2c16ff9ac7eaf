/** Alerts and their channels. */
@NullMarked
package dev.tailrace.cli.alerts;

import org.jspecify.annotations.NullMarked;
