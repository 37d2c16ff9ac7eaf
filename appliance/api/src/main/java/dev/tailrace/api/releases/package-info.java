/** Versions, and the installers that the appliance serves. */
@NullMarked
package dev.tailrace.api.releases;

import org.jspecify.annotations.NullMarked;
