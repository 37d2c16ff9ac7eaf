/** Works out from the catalog how a table came by the columns that the log shows. */
@NullMarked
package dev.tailrace.postgres.schemas;

import org.jspecify.annotations.NullMarked;
