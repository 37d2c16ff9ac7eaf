/** What keeps an agent from working while its standby may. */
@NullMarked
package dev.tailrace.engine.standby;

import org.jspecify.annotations.NullMarked;
