/** The tables' names and layouts, read from the server's own tables. */
@NullMarked
package dev.tailrace.sqlserver.catalog;

import org.jspecify.annotations.NullMarked;
