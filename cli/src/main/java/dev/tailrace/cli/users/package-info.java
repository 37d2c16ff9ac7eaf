/** Users, API tokens and the audit log. */
@NullMarked
package dev.tailrace.cli.users;

import org.jspecify.annotations.NullMarked;
