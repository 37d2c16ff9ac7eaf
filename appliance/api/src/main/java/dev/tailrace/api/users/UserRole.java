package dev.tailrace.api.users;

import java.util.Locale;

/** What a person may do. Each role has the rights of those before it. */
public enum UserRole {
    /** Looks, and sees no key of a row. */
    VIEWER,
    /** Configures and runs connections and pipelines. */
    OPERATOR,
    /** Decides who and what is let in. */
    ADMIN;

    public boolean includes(UserRole other) {
        return compareTo(other) >= 0;
    }

    /** As in "an admin". */
    public String withArticle() {
        return (this == VIEWER ? "a " : "an ") + name().toLowerCase(Locale.ROOT);
    }
}
