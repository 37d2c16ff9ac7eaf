package dev.tailrace.postgres.connection;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What tells one database from another. A restored copy keeps the system identifier and the database's OID, so the timeline,
 * the port that the server itself listens on and its cluster_name count too. A restart changes none of them.
 */
public record Identity(String system, int timeline, String port, String database, String cluster) {
    private static final Pattern TEXT =
            Pattern.compile("postgres/(-?\\d+)/([0-9A-F]{8})/(\\d+)/(\\d+)(?:/(.+))?", Pattern.DOTALL);

    /** Empty for the identity of another engine's database. */
    public static Optional<Identity> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? Optional.of(new Identity(
                        parts.group(1),
                        Integer.parseUnsignedInt(parts.group(2), 16),
                        parts.group(3),
                        parts.group(4),
                        Objects.requireNonNullElse(parts.group(5), "")))
                : Optional.empty();
    }

    /** As ledgers store it. */
    public String text() {
        return String.format(Locale.ROOT, "postgres/%s/%08X/%s/%s", system, timeline, port, database)
                + (cluster.isEmpty() ? "" : "/" + cluster);
    }
}
