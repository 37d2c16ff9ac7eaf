/** The record of who did what. */
@NullMarked
package dev.tailrace.appliance.audit;

import org.jspecify.annotations.NullMarked;
