/** What Native CDC and DirectLog keep on a source: tables that are enabled for change data capture, and the log's truncation point. */
@NullMarked
package dev.tailrace.sqlserver.marking;

import org.jspecify.annotations.NullMarked;
