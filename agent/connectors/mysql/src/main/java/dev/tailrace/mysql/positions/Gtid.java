package dev.tailrace.mysql.positions;

/**
 * A transaction's global id.
 *
 * @param source MySQL's {@code uuid} or {@code uuid:tag}, or MariaDB's {@code domain-server}
 */
public record Gtid(String source, long number) {
    /** Whether a source is the server with this {@code server_uuid}, or on MariaDB this {@code server_id}. */
    public static boolean isOf(String source, String server) {
        return server.contains("-") ? source.startsWith(server) : source.endsWith("-" + server);
    }

    /** The same in every process, and enough to tell it from its neighbours in a log. */
    public long digest() {
        return ((long) source.hashCode() << Integer.SIZE) + number;
    }

    @Override
    public String toString() {
        return source + (source.indexOf('-') == source.lastIndexOf('-') ? "-" : ":") + number;
    }
}
