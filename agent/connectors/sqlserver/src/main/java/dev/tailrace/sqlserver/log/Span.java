package dev.tailrace.sqlserver.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Little-endian bytes that nobody changes. Reading outside them throws {@link MalformedException}. */
public final class Span {
    public static final Span EMPTY = of(new byte[0]);

    private final byte[] bytes;
    private final int start;
    private final int length;

    private Span(byte[] bytes, int start, int length) {
        this.bytes = bytes;
        this.start = start;
        this.length = length;
    }

    /** Takes the array over. */
    public static Span of(byte[] bytes) {
        return new Span(bytes, 0, bytes.length);
    }

    public int length() {
        return length;
    }

    public int u8(int at) {
        return (int) unsigned(at, Byte.BYTES);
    }

    public int u16(int at) {
        return (int) unsigned(at, Short.BYTES);
    }

    public long u32(int at) {
        return unsigned(at, Integer.BYTES);
    }

    public long i64(int at) {
        return unsigned(at, Long.BYTES);
    }

    /** A number of up to eight bytes. */
    public long unsigned(int at, int size) {
        require(at, size);
        long value = 0;
        for (int index = size - 1; index >= 0; index--) {
            value = value << Byte.SIZE | Byte.toUnsignedInt(bytes[start + at + index]);
        }
        return value;
    }

    public Span slice(int at, int size) {
        require(at, size);
        return new Span(bytes, start + at, size);
    }

    public Span from(int at) {
        return slice(at, length - at);
    }

    public byte[] copy() {
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    /** The same bytes, without keeping what surrounds them in memory. */
    public Span detached() {
        return of(copy());
    }

    /** A copy in which so many bytes have given way to others. */
    public Span replacing(int at, int size, Span others) {
        require(at, size);
        byte[] result = new byte[length - size + others.length];
        System.arraycopy(bytes, start, result, 0, at);
        System.arraycopy(others.bytes, others.start, result, at, others.length);
        System.arraycopy(bytes, start + at + size, result, at + others.length, length - at - size);
        return of(result);
    }

    public boolean isZero() {
        return IntStream.range(start, start + length).allMatch(at -> bytes[at] == 0);
    }

    public boolean startsWith(String ascii) {
        return length >= ascii.length() && slice(0, ascii.length()).equals(of(ascii.getBytes(UTF_8)));
    }

    public String text(Charset charset) {
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, start, length))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new MalformedException("text is not valid " + charset.name());
        }
    }

    public void appendTo(Bytes out) {
        out.put(bytes, start, length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Span span
                && Arrays.equals(bytes, start, start + length, span.bytes, span.start, span.start + span.length);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(copy());
    }

    private void require(int at, int size) {
        if (at < 0 || size < 0 || size > length - at) {
            throw new MalformedException("a field lies outside its bytes");
        }
    }
}
