/** What a cut-over reads from a MySQL or MariaDB source, and judges, creates and moves on such a target. */
@NullMarked
package dev.tailrace.mysql.cutover;

import org.jspecify.annotations.NullMarked;
