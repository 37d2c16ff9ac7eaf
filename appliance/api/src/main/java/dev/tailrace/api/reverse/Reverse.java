package dev.tailrace.api.reverse;

import org.jspecify.annotations.Nullable;

/**
 * Makes a pipeline the way back of another. It loads nothing: it takes its target to hold its source's rows when it starts.
 *
 * @param of the other pipeline's name
 * @param conflicts with these the two may run at once, and both sides be written. Without, it runs only while the other has no load
 * @param prefer for {@link Conflicts#PREFERRED_SIDE}, the connection whose writes win
 */
public record Reverse(
        String of, @Nullable Conflicts conflicts, @Nullable String prefer) {
    /** Which of two writes to one key stands, when each was made before the other had arrived. */
    public enum Conflicts {
        LATEST_COMMIT,
        PREFERRED_SIDE
    }
}
