package dev.tailrace.spi.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.tailrace.spi.tables.LogicalType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.UUID;

/** Values as JSON: numbers in full, dates and times as SQL writes them, and bytes in hex after {@code 0x}. */
public final class JsonValues {
    /** Reads UTF-8, and sets no limit of its own on what a database has taken. */
    public static final JsonFactory READER = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonValues() {}

    public static void write(LogicalType type, byte[] bytes, int offset, int length, JsonGenerator json)
            throws IOException {
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        switch (type) {
            case BOOLEAN -> json.writeBoolean(in.get() != 0);
            case INT16 -> json.writeNumber(in.getShort());
            case INT32 -> json.writeNumber(in.getInt());
            case INT64 -> json.writeNumber(in.getLong());
            case FLOAT32 -> json.writeNumber(in.getFloat());
            case FLOAT64 -> json.writeNumber(in.getDouble());
            case DECIMAL -> decimal(bytes, offset, json);
            case TEXT, JSON, NATIVE_TEXT -> json.writeString(text(bytes, offset, length));
            case BYTES, NATIVE -> json.writeString(hex(bytes, offset, length));
            case BITS -> json.writeString(Spellings.bits(bytes, offset));
            case DATE, TIMESTAMP, INSTANT -> json.writeString(Spellings.date(type, bytes, offset, length));
            case TIME -> json.writeString(Spellings.clock(in.getLong()));
            case TIME_WITH_ZONE -> json.writeString(Spellings.zonedClock(bytes, offset));
            case INTERVAL -> json.writeString(Spellings.interval(in.getLong(), in.getInt(), in.getInt()));
            case UUID -> json.writeString(new UUID(in.getLong(), in.getLong()).toString());
        }
    }

    private static void decimal(byte[] bytes, int offset, JsonGenerator json) throws IOException {
        String text = Spellings.decimal(bytes, offset);
        if (Decimals.isFinite(bytes, offset)) {
            json.writeNumber(text);
        } else {
            json.writeString(text);
        }
    }

    /** A log that does not name a column's character set may have anything in it. */
    private static String text(byte[] bytes, int offset, int length) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, offset, length))
                    .toString();
        } catch (CharacterCodingException e) {
            return hex(bytes, offset, length);
        }
    }

    private static String hex(byte[] bytes, int offset, int length) {
        return "0x" + HexFormat.of().formatHex(bytes, offset, offset + length);
    }
}
