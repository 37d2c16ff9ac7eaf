package dev.tailrace.mysql.positions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Bytes;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** MySQL's set of GTIDs, such as {@code uuid:1-7:9,uuid:tag:1-2}. */
public final class GtidSet implements Gtids {
    /** For each source, the last number of each run by its first. */
    private final Map<String, NavigableMap<Long, Long>> runs = new TreeMap<>();

    private long count;

    public static GtidSet parse(String text) {
        GtidSet set = new GtidSet();
        for (String group : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            String[] parts = group.strip().split(":", -1);
            String source = parts[0];
            for (int index = 1; index < parts.length; index++) {
                if (Character.isDigit(parts[index].charAt(0))) {
                    String[] ends = parts[index].split("-", -1);
                    set.add(source, Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
                } else {
                    source = parts[0] + ":" + parts[index];
                }
            }
        }
        return set;
    }

    /** The reverse of {@link #encode}. */
    public static GtidSet decode(Fields in) {
        GtidSet set = new GtidSet();
        long head = in.number(Long.BYTES);
        boolean tagged = head >>> 56 == 1;
        for (long sources = tagged ? (head << 8) >>> 16 : head; sources > 0; sources--) {
            int at = in.take(2 * Long.BYTES);
            UUID server = new UUID(Bytes.getLong(in.bytes(), at), Bytes.getLong(in.bytes(), at + Long.BYTES));
            String tag = tagged ? in.text(in.u8() >> 1) : "";
            for (long count = in.number(Long.BYTES); count > 0; count--) {
                set.add(server + (tag.isEmpty() ? "" : ":" + tag), in.number(Long.BYTES), in.number(Long.BYTES) - 1);
            }
        }
        return set;
    }

    @Override
    public boolean add(Gtid gtid) {
        return add(gtid.source(), gtid.number(), gtid.number());
    }

    @Override
    public boolean contains(Gtid gtid) {
        return contains(gtid.source(), gtid.number(), gtid.number());
    }

    @Override
    public boolean containsAll(Gtids others) {
        return others instanceof GtidSet set
                && set.runs.entrySet().stream()
                        .allMatch(source -> source.getValue().entrySet().stream()
                                .allMatch(run -> contains(source.getKey(), run.getKey(), run.getValue())));
    }

    public void addAll(GtidSet others) {
        others.runs.forEach((source, numbers) -> numbers.forEach((first, last) -> add(source, first, last)));
    }

    @Override
    public Set<String> sources() {
        return Set.copyOf(runs.keySet());
    }

    @Override
    public long ordinal() {
        return count;
    }

    /**
     * Appends the form that a request for the log takes: the count of sources, and for each its UUID and its runs. A set with
     * tags marks both ends of the count with a 1, and has a tag after every UUID.
     */
    public void encode(Bytes out) {
        boolean tagged = runs.keySet().stream().anyMatch(source -> source.contains(":"));
        Fields.putLittle(out, tagged ? (1L << 56) | ((long) runs.size() << 8) | 1 : runs.size(), Long.BYTES);
        runs.forEach((source, numbers) -> {
            String[] parts = source.split(":", -1);
            UUID server = UUID.fromString(parts[0]);
            out.putLong(server.getMostSignificantBits()).putLong(server.getLeastSignificantBits());
            if (tagged) {
                byte[] tag = (parts.length > 1 ? parts[1] : "").getBytes(UTF_8);
                out.putByte(tag.length << 1).put(tag, 0, tag.length);
            }
            Fields.putLittle(out, numbers.size(), Long.BYTES);
            numbers.forEach((first, last) -> {
                Fields.putLittle(out, first, Long.BYTES);
                Fields.putLittle(out, last + 1, Long.BYTES);
            });
        });
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        runs.forEach((source, numbers) -> {
            text.append(text.isEmpty() ? "" : ",").append(source);
            numbers.forEach((first, last) -> {
                text.append(':').append(first);
                if (last > first) {
                    text.append('-').append(last);
                }
            });
        });
        return text.toString();
    }

    private boolean contains(String source, long first, long last) {
        Map.Entry<Long, Long> run =
                runs.getOrDefault(source, Collections.emptyNavigableMap()).floorEntry(first);
        return run != null && run.getValue() >= last;
    }

    /** Returns whether any of the run was new. It swallows the runs that it touches. */
    private boolean add(String source, long first, long last) {
        NavigableMap<Long, Long> numbers = runs.computeIfAbsent(source, key -> new TreeMap<>());
        long was = count;
        long low = first;
        long high = last;
        for (Map.Entry<Long, Long> run = numbers.floorEntry(last + 1);
                run != null && run.getValue() >= first - 1;
                run = numbers.floorEntry(last + 1)) {
            low = Math.min(low, run.getKey());
            high = Math.max(high, run.getValue());
            count -= run.getValue() - run.getKey() + 1;
            numbers.remove(run.getKey());
        }
        numbers.put(low, high);
        count += high - low + 1;
        return count > was;
    }
}
