/** Leads a migration's cut-over, step by step, and keeps its report. The agent does all that touches a database. */
@NullMarked
package dev.tailrace.appliance.cutover;

import org.jspecify.annotations.NullMarked;
