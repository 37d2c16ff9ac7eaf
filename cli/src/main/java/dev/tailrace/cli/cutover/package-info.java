/** The command that cuts a migration over, and its report. */
@NullMarked
package dev.tailrace.cli.cutover;

import org.jspecify.annotations.NullMarked;
