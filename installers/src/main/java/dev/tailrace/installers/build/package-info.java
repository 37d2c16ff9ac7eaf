/** Makes the installers and the air-gap bundle from the distribution. */
@NullMarked
package dev.tailrace.installers.build;

import org.jspecify.annotations.NullMarked;
