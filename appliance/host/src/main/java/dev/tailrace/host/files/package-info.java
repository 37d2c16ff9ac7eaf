/** Files that only their owner may read. */
@NullMarked
package dev.tailrace.host.files;

import org.jspecify.annotations.NullMarked;
