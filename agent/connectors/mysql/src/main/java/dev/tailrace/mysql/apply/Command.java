package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A statement under construction. Strings go as parameters, which the driver escapes byte by byte. */
final class Command {
    /** What the driver writes around a parameter. */
    private static final int QUOTING = "_binary ''".length();

    private final StringBuilder sql = new StringBuilder();
    private final List<ByteBuffer> parameters = new ArrayList<>();
    private long bytes;
    private int errorLabels;

    Command(String start) {
        add(start);
    }

    Command add(String text) {
        sql.append(text);
        bytes += text.getBytes(UTF_8).length;
        return this;
    }

    Command add(Command other) {
        sql.append(other.sql);
        parameters.addAll(other.parameters);
        bytes += other.bytes;
        errorLabels += other.errorLabels;
        return this;
    }

    /** Gives a value to the next {@code ?}. */
    Command bind(ByteBuffer value) {
        parameters.add(value);
        bytes += value.remaining() + QUOTING;
        for (int at = value.position(); at < value.limit(); at++) {
            byte each = value.get(at);
            bytes += each == 0 || each == '\'' || each == '"' || each == '\\' ? 1 : 0;
        }
        return this;
    }

    /** Says that it stores an ENUM's error value, of which the server warns. */
    void expectErrorLabel() {
        errorLabels++;
    }

    String sql() {
        return sql.toString();
    }

    List<ByteBuffer> parameters() {
        return parameters;
    }

    /** No less than it takes when it is sent. */
    long bytes() {
        return bytes;
    }

    int errorLabels() {
        return errorLabels;
    }
}
