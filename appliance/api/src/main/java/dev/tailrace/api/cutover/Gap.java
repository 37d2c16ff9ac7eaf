package dev.tailrace.api.cutover;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that the source has and a target lacks. It makes a cut-over a no-go until it is accepted.
 *
 * @param name as on the source, for people to read
 * @param detail what more there is to say of it
 */
public record Gap(Kind kind, String name, @Nullable String detail, boolean accepted) {
    /** The name of one that stands for whatever the source hides of its kind from the pipeline's login. */
    public static final String UNSEEN = "unseen";

    public enum Kind {
        INDEX,
        FOREIGN_KEY,
        CHECK,
        /** A column's default or other way of getting its value, such as an identity. */
        DEFAULT,
        /** One that the pipeline leaves out. */
        TABLE,
        SEQUENCE,
        /** A sequence or an auto-increment that the target has, and that cannot be shown to be past the source's. */
        COUNTER,
        VIEW,
        ROUTINE,
        TRIGGER,
        /** Row-level security. */
        POLICY,
        GRANT;

        /** As JSON spells it, and {@link CutoverRequest#accept} takes it. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** Whether it is a part of a pipeline's table, which {@link CutoverRequest#createRemaining} is about. */
        public boolean isPartOfTable() {
            return this == INDEX || this == FOREIGN_KEY || this == CHECK || this == DEFAULT;
        }
    }

    public Gap(Kind kind, String name, @Nullable String detail) {
        this(kind, name, detail, false);
    }

    /** What accepts this one alone, on every target. */
    public String item() {
        return kind.word() + ":" + name;
    }
}
