/** Where agents dial one another. */
@NullMarked
package dev.tailrace.appliance.relays;

import org.jspecify.annotations.NullMarked;
