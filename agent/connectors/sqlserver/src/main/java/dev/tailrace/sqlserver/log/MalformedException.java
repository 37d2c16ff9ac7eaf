package dev.tailrace.sqlserver.log;

/** Bytes are not as their format has them. Whoever knows their place makes a fault of it. The message quotes none of them. */
public final class MalformedException extends RuntimeException {
    /** {@code what} is a clause. */
    public MalformedException(String what) {
        super(what, null, false, false);
    }
}
