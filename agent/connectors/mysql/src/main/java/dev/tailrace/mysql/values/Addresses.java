package dev.tailrace.mysql.values;

import static java.util.stream.Collectors.joining;

import dev.tailrace.spi.changes.Bytes;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** MariaDB's INET4 and INET6, spelled as the server spells them. */
public final class Addresses {
    private static final int WORDS = 8;
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,3}(?=\\.)|(?<=\\.)\\d{1,3})|[0-9a-f]{1,4}");

    private Addresses() {}

    public static String format(byte[] address) {
        if (address.length == Integer.BYTES) {
            return dotted(address, 0);
        }
        int gapStart = 0;
        int gapLength = 0;
        for (int word = 0, zeros = 0; word < WORDS; word++) {
            zeros = word(address, word) == 0 ? zeros + 1 : 0;
            if (zeros > gapLength) {
                gapLength = zeros;
                gapStart = word - zeros + 1;
            }
        }
        if (gapStart == 0 && (gapLength == 6 || (gapLength == 5 && word(address, 5) == 0xFFFF))) {
            return (gapLength == 6 ? "::" : "::ffff:") + dotted(address, 12);
        }
        return gapLength == 0
                ? words(address, 0, WORDS)
                : words(address, 0, gapStart) + "::" + words(address, gapStart + gapLength, WORDS);
    }

    /** Whether a text is an address, spelled as {@link #format} spells it. */
    public static boolean isAsPrinted(String text, boolean six) {
        String[] halves = text.split("::", 2);
        Bytes head = parse(halves[0]);
        Bytes tail = parse(halves.length > 1 ? halves[1] : "");
        byte[] address = new byte[six ? WORDS * Short.BYTES : Integer.BYTES];
        if (head.size() + tail.size() > address.length) {
            return false;
        }
        System.arraycopy(head.array(), 0, address, 0, head.size());
        System.arraycopy(tail.array(), 0, address, address.length - tail.size(), tail.size());
        return format(address).equals(text);
    }

    /** Words and dotted bytes. It may make anything of other text, which is then not what gets printed. */
    private static Bytes parse(String text) {
        Bytes bytes = new Bytes(0);
        NUMBER.matcher(text).results().forEach(number -> {
            if (number.group(1) != null) {
                bytes.putByte(Integer.parseInt(number.group(1)));
            } else {
                bytes.putShort(Integer.parseInt(number.group(), 16));
            }
        });
        return bytes;
    }

    private static int word(byte[] address, int index) {
        return Bytes.getShort(address, index * Short.BYTES);
    }

    private static String words(byte[] address, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(index -> Integer.toHexString(word(address, index)))
                .collect(joining(":"));
    }

    private static String dotted(byte[] address, int from) {
        return IntStream.range(from, from + Integer.BYTES)
                .mapToObj(index -> Integer.toString(address[index] & 0xFF))
                .collect(joining("."));
    }
}
