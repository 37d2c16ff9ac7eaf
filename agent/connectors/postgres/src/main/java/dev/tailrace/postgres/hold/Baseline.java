package dev.tailrace.postgres.hold;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tailrace.spi.tables.TableLayout;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The tables as they were when they were last found sound. As text it is {@code 1:} and then gzipped JSON in Base64,
 * because the JSON takes a kilobyte or more for each table.
 *
 * @param source the identity of the database, or empty when not known
 * @param publicationVersion the id of the transaction that last altered the publication's options, or 0 when not known
 * @param detached the tables that have been reported as no longer in the log, each by {@link #nameOf}
 */
record Baseline(String source, long publicationVersion, Map<Long, Entry> tables, Set<String> detached) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .build();
    static final Baseline UNKNOWN = new Baseline("", 0, Map.of(), Set.of());

    private static final String FORMAT = "1:";

    /**
     * One table.
     *
     * @param fingerprint while a {@link Glance} gives the same, the table needs no closer look; empty when it does anyway
     */
    record Entry(String fingerprint, TableState state) {
        static Entry of(TableState state) {
            return new Entry("", state);
        }
    }

    static String nameOf(TableLayout table) {
        return table.id() + " " + table.name();
    }

    /** Empty when the text is damaged, or of a later format. */
    static Optional<Baseline> parse(String text) {
        if (!text.startsWith(FORMAT)) {
            return Optional.empty();
        }
        try (InputStream json = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text.substring(FORMAT.length()))))) {
            return Optional.ofNullable(JSON.readValue(json, Baseline.class));
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    String text() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream json = new GZIPOutputStream(packed)) {
            JSON.writeValue(json, this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return FORMAT + Base64.getEncoder().encodeToString(packed.toByteArray());
    }
}
