package dev.tailrace.mutation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Damages valid input, as disks, networks and hands do. It knows no format, so text and binary get the same edits. */
final class Mutator {
    /** Enough to overflow the stack of a parser that recurses without a limit. */
    private static final int MOST_REPEATS = 20_000;

    private static final int MOST_GROWTH = 128 << 10;

    /** The edges of each width, and lengths that would be costly to believe. */
    private static final long[] INTEGERS = {
        0,
        1,
        2,
        -1,
        -2,
        0x7f,
        0x80,
        0xfb,
        0xfc,
        0xfd,
        0xfe,
        0xff,
        0x100,
        0x7fff,
        0x8000,
        0xffff,
        0x1_0000,
        0xff_ffff,
        100_000_000,
        0x3fff_ffff,
        Integer.MAX_VALUE - 16,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0xffff_ffffL,
        1L << 32,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private static final List<String> WORDS = List.of(
            "",
            "null",
            "true",
            "[]",
            "{}",
            "[null]",
            "\"\"",
            "\"x\"",
            "1e999999999",
            "-0.5",
            "99999999999999999999",
            "'",
            "\"",
            "`",
            "\\",
            "\\ud800",
            "/*",
            "*",
            "&a",
            "*a",
            "%",
            "..",
            "\0",
            "\n",
            "\t");

    /** The opening and the closing of a level. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("[", "]"), List.of("{\"a\":", "}"), List.of("(", ")"), List.of("- ", ""), List.of("/*", "*/"));

    private static final Pattern VALUE = Pattern.compile("\"[^\"]*+\"|\\w++");
    private static final Pattern NUMBER = Pattern.compile("\\d++");
    private static final Pattern CLAUSE = Pattern.compile("[^,;{\\[\n]++[,;\n]?");

    private final List<String> samples;
    private final SplittableRandom random;

    /** One char for each byte, so that the edits of text serve for both. */
    private final StringBuilder input = new StringBuilder();

    Mutator(List<byte[]> samples, long seed) {
        this.samples =
                samples.stream().map(sample -> new String(sample, ISO_8859_1)).toList();
        this.random = new SplittableRandom(seed);
    }

    /** A sample with a few edits. Most have one, since a parser stops at the first that it notices. */
    byte[] next() {
        input.replace(0, input.length(), pick(samples));
        do {
            edit();
        } while (random.nextInt(3) == 0 && input.length() < MOST_GROWTH);
        return input.toString().getBytes(ISO_8859_1);
    }

    private void edit() {
        int from = random.nextInt(input.length() + 1);
        int to = Math.min(input.length(), from + 1 + random.nextInt(1 << random.nextInt(7)));
        switch (random.nextInt(16)) {
            case 0, 1 -> overwrite(from, from == to ? 0 : input.charAt(from) ^ (1 << random.nextInt(8)), 1);
            case 2 -> overwrite(from, random.nextInt(), 1);
            case 3, 4, 5 -> overwrite(from, integer(), pick(List.of(1, 2, 3, 4, 4, 8)));
            case 6 -> input.setLength(from);
            case 7 -> input.delete(from, to);
            case 8 -> splice(from, to);
            case 9 -> input.insert(from, input.substring(from, to).repeat(times(to - from)));
            case 10 -> input.insert(from, pick(WORDS));
            case 11 -> replaceOne(VALUE, this::nest);
            case 12, 13 -> replaceOne(VALUE, value -> pick(WORDS));
            case 14 -> replaceOne(NUMBER, number -> Long.toString(integer()));
            default -> replaceOne(CLAUSE, clause -> random.nextBoolean() ? "" : clause + clause);
        }
    }

    private void overwrite(int at, long value, int width) {
        boolean bigEndian = random.nextBoolean();
        for (int i = 0; i < width && at + i < input.length(); i++) {
            input.setCharAt(at + i, (char) ((value >> (8 * (bigEndian ? width - 1 - i : i))) & 0xff));
        }
    }

    private void splice(int from, int to) {
        String other = pick(samples);
        int start = random.nextInt(other.length() + 1);
        input.replace(
                from,
                random.nextBoolean() ? to : input.length(),
                other.substring(start, random.nextInt(start, other.length() + 1)));
    }

    private String nest(String value) {
        List<String> level = pick(LEVELS);
        int depth = times(level.get(0).length() + level.get(1).length());
        return level.get(0).repeat(depth) + value + level.get(1).repeat(depth);
    }

    private void replaceOne(Pattern kind, UnaryOperator<String> change) {
        List<MatchResult> found =
                kind.matcher(input.toString()).results().limit(1000).toList();
        if (!found.isEmpty()) {
            MatchResult one = pick(found);
            input.replace(one.start(), one.end(), change.apply(one.group()));
        }
    }

    /** How often to repeat a piece of this length: mostly a few times, so that a run stays short. */
    private int times(int length) {
        return random.nextInt(8) == 0
                ? Math.min(MOST_REPEATS, MOST_GROWTH / Math.max(1, length))
                : 1 + random.nextInt(1 << random.nextInt(8));
    }

    private long integer() {
        return INTEGERS[random.nextInt(INTEGERS.length)];
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
