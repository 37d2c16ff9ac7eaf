/** Log files, data files and backups on this machine. */
@NullMarked
package dev.tailrace.sqlserver.files;

import org.jspecify.annotations.NullMarked;
