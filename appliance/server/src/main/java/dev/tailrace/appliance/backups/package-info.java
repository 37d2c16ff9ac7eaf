/** Encrypted copies of an appliance. */
@NullMarked
package dev.tailrace.appliance.backups;

import org.jspecify.annotations.NullMarked;
