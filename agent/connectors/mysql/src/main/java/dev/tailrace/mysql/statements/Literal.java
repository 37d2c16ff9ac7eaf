package dev.tailrace.mysql.statements;

/** What follows {@code DEFAULT}. */
public sealed interface Literal {
    record Null() implements Literal {}

    /** As it is written, with its sign. */
    record Numeral(String digits) implements Literal {}

    record Text(String text) implements Literal {}

    /** Written in hex or in bits. */
    record Binary(String hex) implements Literal {}

    /** Anything whose value the text does not settle. */
    record Computed() implements Literal {}
}
