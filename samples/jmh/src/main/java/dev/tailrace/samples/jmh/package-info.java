/** What the microbenchmarks share. They themselves are in the product's packages, so that no class is public for their sake. */
@NullMarked
package dev.tailrace.samples.jmh;

import org.jspecify.annotations.NullMarked;
