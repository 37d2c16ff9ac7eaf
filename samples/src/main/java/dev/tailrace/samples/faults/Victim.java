package dev.tailrace.samples.faults;

/** A process that a fault strikes, or the agent's way to it. */
enum Victim {
    AGENT("agent"),
    APPLIANCE("appliance"),
    POSTGRES_SOURCE("PostgreSQL source"),
    MYSQL_SOURCE("MySQL source"),
    POSTGRES_TARGET("PostgreSQL target"),
    MYSQL_TARGET("MySQL target");

    private final String title;

    Victim(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title;
    }
}
