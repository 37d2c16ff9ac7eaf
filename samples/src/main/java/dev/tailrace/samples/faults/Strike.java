package dev.tailrace.samples.faults;

import java.time.Duration;

/**
 * One fault.
 *
 * @param delay from the start of its round
 * @param length how long a process stays dead or frozen, or a black hole takes new connections
 * @param bytes how many still pass before a cut in mid-message
 */
record Strike(Kind kind, Victim victim, Duration delay, Duration length, int bytes) {
    enum Kind {
        KILL("kill"),
        FREEZE("freeze"),
        /** Outlasts the time-outs of whoever waits for the victim. */
        LONG_FREEZE("long freeze"),
        CUT("cut"),
        CUT_MID_MESSAGE("cut mid-message"),
        /** In the end the agent is told that its connections are lost, and the server is not. */
        BLACK_HOLE("black hole"),
        /** Neither end is ever told. */
        SILENT_BLACK_HOLE("silent black hole");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        boolean isFreeze() {
            return this == FREEZE || this == LONG_FREEZE;
        }

        @Override
        public String toString() {
            return title;
        }
    }

    @Override
    public String toString() {
        String what = kind + " of the " + victim;
        return switch (kind) {
            case CUT -> what;
            case CUT_MID_MESSAGE -> what + " after " + bytes + " bytes";
            default -> what + " for " + length.toMillis() + " ms";
        };
    }
}
