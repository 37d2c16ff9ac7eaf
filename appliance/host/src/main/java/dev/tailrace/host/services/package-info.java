/** Running a server as a service of Linux or Windows. */
@NullMarked
package dev.tailrace.host.services;

import org.jspecify.annotations.NullMarked;
