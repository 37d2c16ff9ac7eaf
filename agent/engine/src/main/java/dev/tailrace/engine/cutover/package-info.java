/** What an agent does for a cut-over, which the appliance conducts. */
@NullMarked
package dev.tailrace.engine.cutover;

import org.jspecify.annotations.NullMarked;
