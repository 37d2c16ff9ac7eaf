/** Which of SQL Server's types takes a source's column, and how each value gets there and back unchanged. Nothing here needs a server. */
@NullMarked
package dev.tailrace.sqlserver.conversions;

import org.jspecify.annotations.NullMarked;
