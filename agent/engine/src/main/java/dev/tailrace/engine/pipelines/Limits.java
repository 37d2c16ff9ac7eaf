package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.PipelineFault;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an agent's pipelines may use.
 *
 * @param maxRowBytes a row is held up to four times over on its way, so it gets a fifth of the heap
 * @param spoolBytes for each; absent for a quarter of the volume
 * @param logBudgetBytes how much of its source's log each may hold; absent for the source's own limit
 */
public record Limits(
        int maxRowBytes,
        @Nullable Long spoolBytes,
        @Nullable Long logBudgetBytes,
        int concurrentLoads,
        long heapBytes) {
    private static final Pattern SIZE = Pattern.compile("([1-9][0-9]{0,17})([kmgt]?)");
    private static final long LARGEST_ROW = 1_000_000_000;

    public Limits(int maxRowBytes, @Nullable Long spoolBytes) {
        this(maxRowBytes, spoolBytes, null, defaultLoads(), Runtime.getRuntime().maxMemory());
    }

    /** From the system properties that begin with {@code tailrace.}. */
    public static Limits configured() {
        long heap = Runtime.getRuntime().maxMemory();
        long row = Objects.requireNonNullElse(bytes("tailrace.maxRowBytes"), heap / 5);
        Long loads = bytes("tailrace.concurrentLoads");
        return new Limits(
                (int) Math.min(LARGEST_ROW, row),
                bytes("tailrace.spoolLimitBytes"),
                bytes("tailrace.logBudgetBytes"),
                loads == null ? defaultLoads() : (int) Math.min(Integer.MAX_VALUE, loads),
                heap);
    }

    private static int defaultLoads() {
        return Math.max(2, Runtime.getRuntime().availableProcessors() / 4);
    }

    private static @Nullable Long bytes(String property) {
        String text = System.getProperty(property);
        return text == null ? null : parse(property, text);
    }

    /** A size as the JVM's own options have it. */
    static long parse(String property, String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        int shift = size.matches() && !size.group(2).isEmpty() ? 10 * (1 + "kmgt".indexOf(size.group(2))) : 0;
        if (!size.matches() || Long.numberOfLeadingZeros(Long.parseLong(size.group(1))) <= shift) {
            throw PipelineFault.LIMIT_INVALID.exception(
                    "The setting " + property + " is " + text + ", which is not a size.");
        }
        return Long.parseLong(size.group(1)) << shift;
    }
}
