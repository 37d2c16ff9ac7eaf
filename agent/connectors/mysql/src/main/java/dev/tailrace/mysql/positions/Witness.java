package dev.tailrace.mysql.positions;

/**
 * The last transaction before a position. A log that was reset, restored or cut by a crash gives out the same offsets and GTIDs
 * again, but not at the same time.
 *
 * @param start in the binlog of the server that it was read from
 * @param commitMicros on that server
 * @param gtid a {@linkplain Gtid#digest digest}, or 0
 * @param firstMicros a time of it that every replica repeats
 */
public record Witness(Place start, long commitMicros, long gtid, long firstMicros) {}
