package dev.tailrace.postgres.wire;

/** The binary values of a statement's parameters. */
@FunctionalInterface
public interface Parameters {
    Parameters NONE = out -> out.putShort(0);

    /** Appends a 16-bit count, then each value behind its 32-bit length, as in a row. */
    void writeTo(Outbox out);

    /** Each is a {@code String} for a parameter of type text, or a {@code Long} for a bigint. */
    static Parameters of(Object... values) {
        return out -> {
            out.putShort(values.length);
            for (Object value : values) {
                if (value instanceof Long number) {
                    out.putInt(Long.BYTES).putLong(number);
                } else {
                    out.putText((String) value);
                }
            }
        };
    }
}
