package dev.tailrace.engine.simulation.time;

/** Unwinds a thread of a process that has died. The engine may catch it, and meets it again at its next wait or effect. */
final class Killed extends Error {
    Killed() {
        super("The process has died", null, false, false);
    }
}
