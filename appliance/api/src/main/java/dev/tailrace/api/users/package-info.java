/** People, their roles and their API tokens. */
@NullMarked
package dev.tailrace.api.users;

import org.jspecify.annotations.NullMarked;
