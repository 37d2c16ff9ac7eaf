/** What a SQL Server target must be, and the judging and creating of its tables. */
@NullMarked
package dev.tailrace.sqlserver.prepare;

import org.jspecify.annotations.NullMarked;
