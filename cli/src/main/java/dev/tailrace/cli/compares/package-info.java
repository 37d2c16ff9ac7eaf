/** The commands that compare and repair. */
@NullMarked
package dev.tailrace.cli.compares;

import org.jspecify.annotations.NullMarked;
