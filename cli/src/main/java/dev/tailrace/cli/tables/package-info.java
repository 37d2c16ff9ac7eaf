/** The commands about single tables of a pipeline. */
@NullMarked
package dev.tailrace.cli.tables;

import org.jspecify.annotations.NullMarked;
