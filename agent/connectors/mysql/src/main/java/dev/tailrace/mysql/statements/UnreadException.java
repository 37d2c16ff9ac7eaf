package dev.tailrace.mysql.statements;

/** A clause has something that is not known here, so what it does is not known either. */
public final class UnreadException extends RuntimeException {}
