package dev.tailrace.postgres.load;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.source.Split;

/**
 * A run of pages in one table or partition. A row stays on its page until a logged change moves it or the file is replaced,
 * so pages divide any table evenly, whatever its key.
 *
 * @param file the relfilenode
 * @param until the first page after the run, or {@link #END}
 * @param relation the quoted name
 */
record Pages(long oid, long file, long from, long until, String relation) {
    static final long END = 0xffffffffL;

    static Pages parse(Split.Range range) {
        if (!range.bounds().matches("(?s)(\\d{1,18} ){4}.+")) {
            throw PipelineFault.LEDGER_LOST.exception("The ledger's record of a range is damaged.");
        }
        String[] parts = range.bounds().split(" ", 5);
        return new Pages(
                Long.parseLong(parts[0]),
                Long.parseLong(parts[1]),
                Long.parseLong(parts[2]),
                Long.parseLong(parts[3]),
                parts[4]);
    }

    Split.Range range(long weight) {
        return new Split.Range(oid + " " + file + " " + from + " " + until + " " + relation, weight);
    }

    String condition() {
        return from == 0 && until == END ? "true" : "ctid >= '(" + from + ",0)' AND ctid < '(" + until + ",0)'";
    }
}
