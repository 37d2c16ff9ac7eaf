package dev.tailrace.testkit.mysql;

/** The servers that the tests run on. Using one that is not installed skips the calling test, with the reason. */
public enum MysqlRelease {
    MYSQL_8_0("MySQL 8.0"),
    MYSQL_8_4("MySQL 8.4"),
    MYSQL_9("MySQL 9"),
    MARIADB("MariaDB");

    private final String title;

    MysqlRelease(String title) {
        this.title = title;
    }

    /** The nearest to a server that describes itself so, as {@code VERSION()} or {@code --version} does. */
    static MysqlRelease nearest(String version) {
        if (version.contains("MariaDB")) {
            return MARIADB;
        }
        return version.startsWith("8.0.") ? MYSQL_8_0 : version.startsWith("8.") ? MYSQL_8_4 : MYSQL_9;
    }

    public boolean isInstalled() {
        return MysqlBinaries.isInstalled(this);
    }

    public boolean isMariaDb() {
        return this == MARIADB;
    }

    /** As a connection names it. */
    public String engine() {
        return isMariaDb() ? "mariadb" : "mysql";
    }

    @Override
    public String toString() {
        return title;
    }
}
