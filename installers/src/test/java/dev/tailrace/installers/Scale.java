package dev.tailrace.installers;

/** The tests of memory run at the sizes that the manual states with {@code -Dtailrace.fullSize=true}, and else scaled down. */
final class Scale {
    /** Tags a test that takes minutes at any size, and so is left out otherwise. */
    static final String ONLY_FULL = "full-size";

    static final boolean FULL = Boolean.getBoolean("tailrace.fullSize");

    private Scale() {}
}
