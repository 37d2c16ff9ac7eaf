/** Native CDC: changes from the tables that the server's capture job fills. */
@NullMarked
package dev.tailrace.sqlserver.cdc;

import org.jspecify.annotations.NullMarked;
