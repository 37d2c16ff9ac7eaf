/** Polling: the log and the pages as the server itself reads them out, with functions that Microsoft does not document. */
@NullMarked
package dev.tailrace.sqlserver.polling;

import org.jspecify.annotations.NullMarked;
