package dev.tailrace.sqlserver.log;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * A record's place in the log.
 *
 * @param vlf the sequence number of its virtual log file
 * @param block where its block begins there, in sectors
 * @param slot its place in the block, from 1
 */
public record Lsn(long vlf, long block, int slot) implements Comparable<Lsn> {
    public static final int BYTES = 10;

    /** Before every record. */
    public static final Lsn ZERO = new Lsn(0, 0, 0);

    private static final long BLOCK_FACTOR = 100_000;
    private static final long VLF_FACTOR = 10_000_000_000L * BLOCK_FACTOR;
    private static final Comparator<Lsn> ORDER =
            Comparator.comparingLong(Lsn::vlf).thenComparingLong(Lsn::block).thenComparingInt(Lsn::slot);

    public static Lsn read(Span bytes, int at) {
        return new Lsn(bytes.u32(at), bytes.u32(at + 4), bytes.u16(at + 8));
    }

    /** From the server's own {@code binary(10)} form. */
    public static Lsn of(byte[] binary) {
        if (binary.length < BYTES) {
            throw Position.malformed();
        }
        return new Lsn(
                Integer.toUnsignedLong(Bytes.getInt(binary, 0)),
                Integer.toUnsignedLong(Bytes.getInt(binary, 4)),
                Bytes.getShort(binary, 8));
    }

    public static Lsn of(Position position) {
        return of(position.bytes());
    }

    /** From the {@code numeric(25,0)} of backups and transactions. */
    public static Lsn of(BigDecimal number) {
        BigInteger[] vlf = number.toBigInteger().divideAndRemainder(BigInteger.valueOf(VLF_FACTOR));
        return new Lsn(
                vlf[0].longValue(), vlf[1].longValue() / BLOCK_FACTOR, (int) (vlf[1].longValue() % BLOCK_FACTOR));
    }

    /** The reverse of {@link #toString}, in either case. */
    public static Lsn parse(String text) {
        String[] parts = text.strip().split(":", -1);
        return new Lsn(Long.parseLong(parts[0], 16), Long.parseLong(parts[1], 16), Integer.parseInt(parts[2], 16));
    }

    public static Lsn earlier(Lsn one, Lsn other) {
        return other.isBefore(one) ? other : one;
    }

    public static Lsn later(Lsn one, Lsn other) {
        return one.isBefore(other) ? other : one;
    }

    public boolean isBefore(Lsn other) {
        return compareTo(other) < 0;
    }

    /** The least that is after this one. No record need have it. */
    public Lsn next() {
        return new Lsn(vlf, block, slot + 1);
    }

    /** Of the first record in this one's block. */
    public Lsn first() {
        return new Lsn(vlf, block, 1);
    }

    public byte[] binary() {
        return ByteBuffer.allocate(BYTES)
                .putInt((int) vlf)
                .putInt((int) block)
                .putShort((short) slot)
                .array();
    }

    public BigDecimal number() {
        return BigDecimal.valueOf(vlf)
                .multiply(BigDecimal.valueOf(VLF_FACTOR))
                .add(BigDecimal.valueOf(block * BLOCK_FACTOR + slot));
    }

    /** All that committed before this LSN is on one side of it. */
    public Position position() {
        return Position.of(binary(), 0, BYTES);
    }

    /** It wraps around after a million virtual log files, so two are in the order that their difference says. */
    public long ordinal() {
        return vlf << 44 | block << 12 | Math.min(slot, 0xFFF);
    }

    @Override
    public int compareTo(Lsn other) {
        return ORDER.compare(this, other);
    }

    /** As {@code fn_dblog} writes it. */
    @Override
    public String toString() {
        return "%08x:%08x:%04x".formatted(vlf, block, slot);
    }
}
