package dev.tailrace.mysql.positions;

import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.values.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** MariaDB's GTID position: the latest transaction of each domain, such as {@code 0-1-17,2-1-4}. */
public final class DomainGtids implements Gtids {
    private final Map<Long, Gtid> latest = new TreeMap<>();

    public static DomainGtids parse(String text) {
        DomainGtids position = new DomainGtids();
        list(text).forEach(position::add);
        return position;
    }

    /** Every GTID of a list, which may have several of one domain. */
    public static List<Gtid> list(String text) {
        List<Gtid> gtids = new ArrayList<>();
        for (String gtid : text.split(",", -1)) {
            int dash = gtid.lastIndexOf('-');
            if (dash > 0) {
                gtids.add(new Gtid(
                        gtid.substring(0, dash).strip(),
                        Long.parseLong(gtid.substring(dash + 1).strip())));
            }
        }
        return gtids;
    }

    /** From the list at the head of a file: a count in 28 bits, then each GTID's domain, server and number. */
    public static DomainGtids decode(Fields in) {
        DomainGtids position = new DomainGtids();
        for (long count = in.u32() & 0x0FFF_FFFF; count > 0; count--) {
            position.add(new Gtid(in.u32() + "-" + in.u32(), in.number(Long.BYTES)));
        }
        return position;
    }

    @Override
    public boolean add(Gtid gtid) {
        if (contains(gtid)) {
            return false;
        }
        latest.put(domain(gtid), gtid);
        return true;
    }

    /** By its number alone, since a domain has one history. */
    @Override
    public boolean contains(Gtid gtid) {
        Gtid known = latest.get(domain(gtid));
        return known != null && known.number() >= gtid.number();
    }

    @Override
    public boolean containsAll(Gtids others) {
        return others instanceof DomainGtids position
                && position.latest.values().stream().allMatch(this::contains);
    }

    @Override
    public Set<String> sources() {
        return latest.values().stream().map(Gtid::source).collect(Collectors.toSet());
    }

    public int domains() {
        return latest.size();
    }

    @Override
    public long ordinal() {
        return latest.values().stream().mapToLong(Gtid::number).sum();
    }

    @Override
    public String toString() {
        return latest.values().stream()
                .map(gtid -> gtid.source() + "-" + gtid.number())
                .collect(joining(","));
    }

    private static long domain(Gtid gtid) {
        return Long.parseLong(gtid.source(), 0, gtid.source().indexOf('-'), 10);
    }
}
