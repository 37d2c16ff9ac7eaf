/** The record of who did what. */
@NullMarked
package dev.tailrace.api.audit;

import org.jspecify.annotations.NullMarked;
