package dev.tailrace.engine.simulation.time;

import static java.util.stream.Collectors.joining;

import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.stream.Stream;

/** What the JVM knows of the threads behind a timeline. */
final class RealThreads {
    /** One turn takes microseconds, so this is reached on no machine, however busy. */
    static final int PATIENCE_SECONDS = 60;

    private RealThreads() {}

    /** Names a monitor that the calling thread holds and where it took it, or returns null. */
    static String monitorHeldBesides(Object allowed) {
        long[] self = {Thread.currentThread().getId()};
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0];
        for (MonitorInfo held : info.getLockedMonitors()) {
            if (held.getIdentityHashCode() != System.identityHashCode(allowed)) {
                return "the " + held.getClassName() + " taken at " + held.getLockedStackFrame() + ":\n"
                        + stack(Thread.currentThread());
            }
        }
        return null;
    }

    static String stack(Thread thread) {
        return Stream.of(thread.getStackTrace()).map(frame -> "    at " + frame).collect(joining("\n"));
    }
}
