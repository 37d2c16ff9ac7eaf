package dev.tailrace.installers;

/** The tests of memory run at the sizes that the manual states with {@code -Dtailrace.fullSize=true}, and else scaled down. */
final class Scale {
    static final String PROPERTY = "tailrace.fullSize";
    static final boolean FULL = Boolean.getBoolean(PROPERTY);

    private Scale() {}
}
