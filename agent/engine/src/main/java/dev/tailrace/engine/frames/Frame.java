package dev.tailrace.engine.frames;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import org.jspecify.annotations.Nullable;

/**
 * A reused run of records. It is either <em>closed</em>, ending at a commit, or <em>open</em>, a piece of one long
 * transaction with no commit in it. The frame that ends a long transaction holds nothing after it. So cutting a spool
 * after any closed frame leaves whole transactions, and a frame's end tells where all of its open predecessors belong.
 */
public final class Frame {
    /** What a frame holds at most, unless a single layout is larger. */
    public static final int BYTES = 256 * 1024;

    /** No frame is larger, so a length past this is damage. It leaves room for the layout of the widest table. */
    public static final int MAX_BYTES = 16 << 20;

    /** What the buffer of a full frame takes, with room for the commit that ends it and for a seal. */
    public static final int BUFFER_BYTES = BYTES + 8 * 1024;

    /** What a buffer may keep while nothing passes through it. */
    static final int IDLE_BYTES = 16 * 1024;

    private Bytes body = new Bytes(BUFFER_BYTES);
    private @Nullable Position end;
    private boolean more;
    private boolean endsSegment;

    public Bytes body() {
        return body;
    }

    /** The last commit's position, or null when the frame is open. */
    public @Nullable Position end() {
        return end;
    }

    /** Whether another frame is known to follow soon. */
    public boolean more() {
        return more;
    }

    /** Whether later frames give every layout again, so that reading can begin with the next. */
    public boolean endsSegment() {
        return endsSegment;
    }

    public void mark(@Nullable Position end, boolean more, boolean endsSegment) {
        this.end = end;
        this.more = more;
        this.endsSegment = endsSegment;
    }

    public void copyFrom(Frame other) {
        body.clear();
        body.put(other.body.array(), 0, other.body.size());
        mark(other.end, other.more, other.endsSegment);
    }

    /** Takes the other frame's content without copying it, and leaves that frame empty. */
    void takeFrom(Frame other) {
        Bytes own = body;
        body = other.body;
        other.body = own;
        own.clear();
        mark(other.end, other.more, other.endsSegment);
    }
}
