/** The fault run: the packaged product under traffic, while its processes and connections are struck. */
@NullMarked
package dev.tailrace.samples.faults;

import org.jspecify.annotations.NullMarked;
