/** What Tailrace's programs need of the machine that they run on. */
@NullMarked
package dev.tailrace.host;

import org.jspecify.annotations.NullMarked;
