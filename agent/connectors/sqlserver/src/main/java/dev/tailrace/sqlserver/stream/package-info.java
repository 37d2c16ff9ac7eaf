/** The stream of the three modes that decode the log: from records to the changes of a pipeline's tables. */
@NullMarked
package dev.tailrace.sqlserver.stream;

import org.jspecify.annotations.NullMarked;
