package dev.tailrace.engine.simulation.disk;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The part of the source's log after one position, up to and including another. */
public record Span(long from, long to) {
    private static final int FILE_PREFIX_BYTES = 1 + 3 + 32;
    private static final int FRAME_PREFIX_BYTES = Integer.BYTES + 1;
    private static final int TAG_BYTES = 16;

    /** How far the spans reach from a position on, with no gap. */
    public static long reach(List<Span> spans, long from) {
        long reached = from;
        for (Span span :
                spans.stream().sorted(Comparator.comparingLong(Span::from)).toList()) {
            if (span.from <= reached) {
                reached = Math.max(reached, span.to);
            }
        }
        return reached;
    }

    /**
     * The whole transactions in a spool file. The headers are read here, and not by the engine, so that the check does not
     * rest on the code that it checks.
     */
    static Optional<Span> ofSegment(ByteBuffer file) {
        Span span = null;
        try {
            long from = position(file.position(FILE_PREFIX_BYTES));
            if (from == 0) {
                return Optional.empty();
            }
            span = new Span(from, from);
            while (file.hasRemaining()) {
                int bodyBytes = file.getInt(file.position());
                long end = position(file.position(file.position() + FRAME_PREFIX_BYTES));
                if (bodyBytes <= 0) {
                    break;
                }
                file.position(file.position() + bodyBytes + TAG_BYTES);
                span = new Span(from, Math.max(span.to, end));
            }
        } catch (BufferUnderflowException | IllegalArgumentException | IndexOutOfBoundsException torn) {
            // What came before the tear counts.
        }
        return Optional.ofNullable(span);
    }

    /** Returns 0 for the end of an open frame, which has none. */
    private static long position(ByteBuffer file) {
        int length = file.getShort();
        if (length == 0) {
            return 0;
        }
        if (length != Short.BYTES + Long.BYTES || file.getShort() != Long.BYTES) {
            throw new IllegalArgumentException("torn");
        }
        return file.getLong();
    }
}
