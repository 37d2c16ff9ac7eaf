package dev.tailrace.mysql.positions;

import java.util.Set;

/** All the transactions up to a point, whichever server they are read from. Its ordinal counts them. */
public sealed interface Gtids extends Bookmark permits GtidSet, DomainGtids {
    /** Returns whether it was new. */
    boolean add(Gtid gtid);

    boolean contains(Gtid gtid);

    /** Of the GTIDs that it names. */
    Set<String> sources();

    /** False for those of the other flavour. */
    boolean containsAll(Gtids others);
}
