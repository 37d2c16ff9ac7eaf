/** Pages as they were at each record, which give the rest of a row that an update logs only in part. */
@NullMarked
package dev.tailrace.sqlserver.pages;

import org.jspecify.annotations.NullMarked;
