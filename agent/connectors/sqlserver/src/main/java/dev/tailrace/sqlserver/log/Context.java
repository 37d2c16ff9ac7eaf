package dev.tailrace.sqlserver.log;

/** The kind of page that a record is about. */
public enum Context {
    HEAP,
    CLUSTERED,
    /** A delete that leaves its row in place, marked. It may be from any index. */
    GHOST,
    /** A piece of a value that is stored off its row. */
    OFF_ROW,
    /** Of an index, a map or a header. */
    OTHER,
    UNKNOWN;

    static Context of(int code) {
        return switch (code) {
            case 1 -> HEAP;
            case 2 -> CLUSTERED;
            case 5, 6 -> OFF_ROW;
            case 0x13 -> GHOST;
            case 0, 3, 4, 8, 9, 0x0A, 0x0B, 0x0D, 0x11, 0x12, 0x14, 0x17, 0x18, 0x19, 0x1A -> OTHER;
            default -> UNKNOWN;
        };
    }

    /** Whether a row keeps its slot when others come and go. In an index the later ones move. */
    public boolean hasFixedSlots() {
        return this == HEAP || this == OFF_ROW;
    }
}
