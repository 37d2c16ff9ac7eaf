/** Users, API tokens and one's own password. */
@NullMarked
package dev.tailrace.console.users;

import org.jspecify.annotations.NullMarked;
