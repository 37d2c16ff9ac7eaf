/** The version window, and the installers that are served. */
@NullMarked
package dev.tailrace.appliance.releases;

import org.jspecify.annotations.NullMarked;
