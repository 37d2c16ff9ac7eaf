/** Orders from commands on the appliance's own machine. */
@NullMarked
package dev.tailrace.appliance.letterbox;

import org.jspecify.annotations.NullMarked;
