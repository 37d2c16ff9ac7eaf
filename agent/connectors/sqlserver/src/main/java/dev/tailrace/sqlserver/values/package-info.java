/** Values on their way between queries and their logical types' encodings. */
@NullMarked
package dev.tailrace.sqlserver.values;

import org.jspecify.annotations.NullMarked;
