package dev.tailrace.mysql.types;

/** Where a column's values come from. */
public enum Supply {
    WRITTEN,
    /** AUTO_INCREMENT. */
    NUMBERED,
    /** An expression, whose result is stored and travels. */
    STORED,
    /** An expression that is computed on reading. */
    VIRTUAL;

    public boolean isGenerated() {
        return this == STORED || this == VIRTUAL;
    }
}
