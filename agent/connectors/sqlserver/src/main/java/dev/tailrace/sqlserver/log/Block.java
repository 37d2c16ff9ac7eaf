package dev.tailrace.sqlserver.log;

import java.util.stream.IntStream;

/**
 * What the server writes to the log at once: whole sectors, in a log file and in a backup alike.
 *
 * <pre>
 * 2 records: u16 | 4 bytes in use: u16 | 6 size: u16 | 8 flags: u16 | 12 first LSN | 24 checksum: u32
 * record ... | their offsets, backwards: u16 ... | unused | the first byte of each sector, backwards
 * </pre>
 *
 * In place of its first byte each sector has a stamp: the parity of its virtual log file, and a bit each for being first and last.
 */
public final class Block {
    public static final int SECTOR_BYTES = 512;

    private static final int FIRST = 0x10;
    private static final int LAST = 0x08;
    private static final int PARITY = 0xC0;
    private static final int HAS_CHECKSUM = 2;
    private static final int CHECKSUM_AT = 24;

    private final Span bytes;

    private Block(Span bytes) {
        this.bytes = bytes;
    }

    /** The size of the block that begins with this sector, or 0 if none does. */
    public static int size(Span sector) {
        int size = sector.u16(6);
        return (sector.u8(0) & FIRST) != 0 && size % SECTOR_BYTES == 0 ? size : 0;
    }

    public static Lsn lsn(Span sector) {
        return Lsn.read(sector, 12);
    }

    public static int parity(Span sector) {
        return sector.u8(0) & PARITY;
    }

    /** Whether every sector is from the same write. If not, the write is under way or was cut short. */
    public static boolean isWhole(Span stored) {
        int sectors = stored.length() / SECTOR_BYTES;
        return IntStream.range(0, sectors).allMatch(sector -> {
            int stamp = parity(stored) | (sector == 0 ? FIRST : 0) | (sector == sectors - 1 ? LAST : 0);
            return (stored.u8(sector * SECTOR_BYTES) & (PARITY | FIRST | LAST)) == stamp;
        });
    }

    /** Verifies a block as it is stored. */
    public static Block of(Span stored) {
        if (!isWhole(stored)) {
            throw new MalformedException("its sectors are not from one write");
        }
        if ((stored.u16(8) & HAS_CHECKSUM) != 0 && checksum(stored) != (int) stored.u32(CHECKSUM_AT)) {
            throw new MalformedException("it fails its checksum");
        }
        byte[] bytes = stored.copy();
        for (int sector = 0; sector < bytes.length / SECTOR_BYTES; sector++) {
            bytes[sector * SECTOR_BYTES] = bytes[bytes.length - 1 - sector];
        }
        return new Block(Span.of(bytes));
    }

    /** Each sector's words are folded into one, which is rotated by the count of sectors after it. */
    public static int checksum(Span stored) {
        return checksum(stored, CHECKSUM_AT);
    }

    /** The same for a page, which keeps it in another place. */
    public static int checksum(Span stored, int place) {
        int sum = 0;
        for (int at = 0; at < stored.length(); at += Integer.BYTES) {
            if (at % SECTOR_BYTES == 0) {
                sum = Integer.rotateLeft(sum, 1);
            }
            sum ^= at == place ? 0 : (int) stored.u32(at);
        }
        return sum;
    }

    /** It may have none. */
    public int count() {
        return bytes.u16(2);
    }

    /** {@code slot} counts from 1. */
    public LogRecord record(int slot) {
        int used = bytes.u16(4);
        Lsn first = lsn(bytes);
        Span records = bytes.slice(0, used - count() * Short.BYTES);
        int start = bytes.u16(used - slot * Short.BYTES);
        int end = slot < count() ? bytes.u16(used - (slot + 1) * Short.BYTES) : records.length();
        return LogRecord.parse(new Lsn(first.vlf(), first.block(), slot), records.slice(start, end - start));
    }
}
