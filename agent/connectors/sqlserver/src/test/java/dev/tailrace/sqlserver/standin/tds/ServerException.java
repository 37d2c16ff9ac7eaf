package dev.tailrace.sqlserver.standin.tds;

/** One of the server's numbered errors. */
public final class ServerException extends RuntimeException {
    private final int number;

    public ServerException(int number, String message) {
        super(message);
        this.number = number;
    }

    public int number() {
        return number;
    }
}
