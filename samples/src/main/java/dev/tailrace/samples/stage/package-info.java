/** What the samples run on: the packaged product, on this machine. */
@NullMarked
package dev.tailrace.samples.stage;

import org.jspecify.annotations.NullMarked;
