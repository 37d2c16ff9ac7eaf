/** Creating the pipeline that runs the other way, after a migration or beside it. */
@NullMarked
package dev.tailrace.console.reverse;

import org.jspecify.annotations.NullMarked;
