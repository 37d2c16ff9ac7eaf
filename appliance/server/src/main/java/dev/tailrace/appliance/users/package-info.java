/** People, their sign-ins and their API tokens. */
@NullMarked
package dev.tailrace.appliance.users;

import org.jspecify.annotations.NullMarked;
