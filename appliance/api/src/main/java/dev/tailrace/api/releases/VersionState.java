package dev.tailrace.api.releases;

/** How an agent's or a broker's release stands to the appliance's. */
public enum VersionState {
    /** Of the same line. */
    CURRENT,
    /** Of an earlier line, within the window. */
    AGEING,
    TOO_OLD,
    /** Of a later line. */
    AHEAD,
    BLOCKED;

    public boolean mayJoin() {
        return this == CURRENT || this == AGEING;
    }
}
