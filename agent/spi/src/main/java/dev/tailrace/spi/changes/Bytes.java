package dev.tailrace.spi.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** A big-endian buffer that grows as it is written. Growing replaces the array, so offsets last and references do not. */
public final class Bytes {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final byte[] NONE = {};

    /** Room beyond a large value, so that the few bytes that follow it do not double the array. */
    private static final int SLACK = 4096;

    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    private final int keptCapacity;
    private final int maxSize;
    private byte[] array = NONE;
    private int size;

    /** A buffer that lets go of its array on {@link #clear} once that has outgrown {@code keptCapacity}. */
    public Bytes(int keptCapacity) {
        this(keptCapacity, LARGEST_ARRAY);
    }

    /** One that throws {@link BufferOverflowException}, before it takes the memory, when it would hold more than {@code maxSize}. */
    public Bytes(int keptCapacity, int maxSize) {
        this.keptCapacity = keptCapacity;
        this.maxSize = Math.min(maxSize, LARGEST_ARRAY);
    }

    public static int getShort(byte[] bytes, int offset) {
        return Short.toUnsignedInt((short) SHORT.get(bytes, offset));
    }

    public static int getInt(byte[] bytes, int offset) {
        return (int) INT.get(bytes, offset);
    }

    public static long getLong(byte[] bytes, int offset) {
        return (long) LONG.get(bytes, offset);
    }

    public static void setInt(byte[] bytes, int offset, int value) {
        INT.set(bytes, offset, value);
    }

    public static void setLong(byte[] bytes, int offset, long value) {
        LONG.set(bytes, offset, value);
    }

    /** Reads what {@link #putText} wrote. */
    public static String getText(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        String text = new String(in.array(), in.arrayOffset() + in.position(), length, UTF_8);
        in.position(in.position() + length);
        return text;
    }

    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    public ByteBuffer view() {
        return ByteBuffer.wrap(array, 0, size);
    }

    public void clear() {
        size = 0;
        if (array.length > keptCapacity) {
            array = NONE;
        }
    }

    /** Forgets all after the first {@code length} bytes. */
    public void cut(int length) {
        size = Objects.checkIndex(length, size + 1);
    }

    /** Says that about this much will be added. If that is large, room is made once, since growing holds both arrays for a moment. */
    public void expect(long length) {
        long capacity = Math.min(maxSize, size + length + SLACK);
        if (length > keptCapacity && capacity > array.length) {
            array = Arrays.copyOf(array, (int) capacity);
        }
    }

    /** Adds {@code length} bytes for the caller to fill, and returns their offset. */
    public int extend(int length) {
        int offset = size;
        if (length > array.length - offset) {
            grow((long) offset + length);
        }
        size = offset + length;
        return offset;
    }

    public Bytes putByte(int value) {
        int offset = extend(1);
        array[offset] = (byte) value;
        return this;
    }

    public Bytes putShort(int value) {
        int offset = extend(Short.BYTES);
        SHORT.set(array, offset, (short) value);
        return this;
    }

    public Bytes putInt(int value) {
        int offset = extend(Integer.BYTES);
        INT.set(array, offset, value);
        return this;
    }

    public Bytes putLong(long value) {
        int offset = extend(Long.BYTES);
        LONG.set(array, offset, value);
        return this;
    }

    /** The source may be this buffer's own array. */
    public Bytes put(byte[] source, int from, int length) {
        int offset = extend(length);
        System.arraycopy(source, from, array, offset, length);
        return this;
    }

    /** Appends a 32-bit length and the text in UTF-8. */
    public Bytes putText(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        return putInt(encoded.length).put(encoded, 0, encoded.length);
    }

    private void grow(long needed) {
        if (needed > maxSize) {
            throw new BufferOverflowException();
        }
        long capacity = Math.max(needed + Math.min(needed, SLACK), array.length + array.length / 4L);
        if (needed <= keptCapacity) {
            capacity = Math.min(keptCapacity, Math.max(capacity, 2L * array.length));
        }
        array = Arrays.copyOf(array, (int) Math.min(maxSize, capacity));
    }
}
