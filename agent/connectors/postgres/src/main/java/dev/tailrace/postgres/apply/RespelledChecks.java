package dev.tailrace.postgres.apply;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.Respelling;
import dev.tailrace.postgres.wire.BoundColumn;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.spi.values.JsonValues;
import dev.tailrace.spi.values.Misfit;
import dev.tailrace.spi.values.Texts;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a column asks of a value that it takes by a {@link Respelling}: that it would be read back as it was sent. */
final class RespelledChecks {
    /** Of several members with one name, jsonb keeps only the last. */
    private static final JsonFactory JSONB = JsonValues.READER
            .rebuild()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private RespelledChecks() {}

    static ValueCheck ofText(BoundColumn.Reception into) {
        BaseType base = into.base();
        return switch (into.type()) {
            case UUID -> (value, offset, length) -> Texts.isUuid(value, offset, length) ? null : Misfit.ALTERED;
            case BITS -> (value, offset, length) -> judgeBits(value, offset, length, base);
            default ->
                (value, offset, length) ->
                        judgeJson(value, offset, length, base.name().equals("jsonb"));
        };
    }

    /** Neither a day nor a month is a fixed number of hours. */
    static ValueCheck ofSpan(long resolution) {
        return (value, offset, length) -> {
            long micros = Bytes.getLong(value, offset);
            if (micros < 0 || micros > DateFields.MICROS_PER_DAY || Bytes.getLong(value, offset + Long.BYTES) != 0) {
                return Misfit.OUT_OF_RANGE;
            }
            return micros % resolution == 0 ? null : Misfit.TOO_PRECISE;
        };
    }

    private static @Nullable Misfit judgeBits(byte[] text, int offset, int length, BaseType base) {
        for (int at = offset; at < offset + length; at++) {
            if (text[at] != '0' && text[at] != '1') {
                return Misfit.ALTERED;
            }
        }
        return base.isBounded() ? ValueChecks.judgeSize(length, base) : null;
    }

    private static @Nullable Misfit judgeJson(byte[] text, int offset, int length, boolean jsonb) {
        if (jsonb && Texts.findNulEscape(text, offset, offset + length) >= 0) {
            return Misfit.NUL_IN_TEXT;
        }
        try (JsonParser json = (jsonb ? JSONB : JsonValues.READER).createParser(text, offset, length)) {
            return json.nextToken() != null && json.skipChildren().nextToken() == null ? null : Misfit.ALTERED;
        } catch (IOException e) {
            return Misfit.ALTERED;
        }
    }
}
