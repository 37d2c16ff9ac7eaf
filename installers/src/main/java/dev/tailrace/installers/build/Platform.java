package dev.tailrace.installers.build;

/** A system and a processor, as the names of files spell them. */
record Platform(boolean windows, boolean arm) {
    static final Platform LINUX =
            new Platform(false, System.getProperty("os.arch", "").equals("aarch64"));
    static final Platform WINDOWS = new Platform(true, false);

    @Override
    public String toString() {
        return (windows ? "windows" : "linux") + (arm ? "-arm64" : "-x64");
    }
}
