/** The cut-over of a migration: its request, its steps and its report. */
@NullMarked
package dev.tailrace.api.cutover;

import org.jspecify.annotations.NullMarked;
