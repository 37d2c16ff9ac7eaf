package dev.tailrace.mysql.apply;

import dev.tailrace.spi.changes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The input of a LOAD DATA: lines of values between tabs. They are read as bytes, so that text and binary values need the same
 * few escapes. A large value stays where it is, and is escaped as it is sent.
 */
final class Lines {
    private static final int PIECE_BYTES = 64 << 10;

    /** A value that belongs at this offset. */
    private record Loan(int at, ByteBuffer value) {}

    private final Bytes bytes;
    private final List<Loan> loans = new ArrayList<>();

    Lines(int usualBytes) {
        bytes = new Bytes(usualBytes);
    }

    /** All but the values that were lent. */
    Bytes bytes() {
        return bytes;
    }

    /** The value must stay as it is until the lines have been sent. */
    void lend(ByteBuffer value) {
        loans.add(new Loan(bytes.size(), value));
    }

    boolean hasLoans() {
        return !loans.isEmpty();
    }

    void clear() {
        bytes.clear();
        loans.clear();
    }

    InputStream open() {
        List<InputStream> parts = new ArrayList<>();
        int from = 0;
        for (Loan loan : loans) {
            parts.add(new ByteArrayInputStream(bytes.array(), from, loan.at() - from));
            parts.add(new Escaped(loan.value()));
            from = loan.at();
        }
        parts.add(new ByteArrayInputStream(bytes.array(), from, bytes.size() - from));
        return new SequenceInputStream(Collections.enumeration(parts));
    }

    /** Escapes all from {@code start} on: in place, from the end backwards. */
    static void escape(Bytes text, int start) {
        int end = text.size();
        int extra = 0;
        byte[] bytes = text.array();
        for (int at = start; at < end; at++) {
            extra += isSpecial(bytes[at]) ? 1 : 0;
        }
        text.extend(extra);
        bytes = text.array();
        for (int at = end - 1; extra > 0; at--) {
            byte each = bytes[at];
            bytes[at + extra] = each == '\t' ? (byte) 't' : each == '\n' ? (byte) 'n' : each;
            if (isSpecial(each)) {
                bytes[at + --extra] = '\\';
            }
        }
    }

    private static boolean isSpecial(byte each) {
        return each == '\t' || each == '\n' || each == '\\';
    }

    private static final class Escaped extends InputStream {
        private final ByteBuffer value;
        private Bytes piece = new Bytes(2 * PIECE_BYTES);
        private int at;

        Escaped(ByteBuffer value) {
            this.value = value;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (at == piece.size()) {
                at = 0;
                if (!value.hasRemaining()) {
                    piece = new Bytes(0);
                    return -1;
                }
                piece.cut(0);
                piece.extend(Math.min(PIECE_BYTES, value.remaining()));
                value.get(piece.array(), 0, piece.size());
                escape(piece, 0);
            }
            int count = Math.min(length, piece.size() - at);
            System.arraycopy(piece.array(), at, into, offset, count);
            at += count;
            return count;
        }
    }
}
