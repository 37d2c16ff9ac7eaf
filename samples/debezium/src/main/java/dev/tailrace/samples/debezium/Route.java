package dev.tailrace.samples.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/**
 * A pair of databases. What is the same for every pair, the tuning included, is in {@code source.properties} and {@code sink.properties}.
 *
 * @param name of the slot and the publication
 */
record Route(String name, Path offsets, Login source, Login target) {
    record Login(String host, String port, String database, String user, String password) {
        static Login of(List<String> words) {
            return new Login(words.get(0), words.get(1), words.get(2), words.get(3), words.get(4));
        }

        @Override
        public String toString() {
            return user + "@" + host + ":" + port + "/" + database;
        }
    }

    Properties sourceSettings() {
        Properties settings = read("source.properties");
        settings.setProperty("slot.name", name);
        settings.setProperty("publication.name", name);
        settings.setProperty("offset.storage.file.filename", offsets.toString());
        settings.setProperty("database.hostname", source.host());
        settings.setProperty("database.port", source.port());
        settings.setProperty("database.dbname", source.database());
        settings.setProperty("database.user", source.user());
        settings.setProperty("database.password", source.password());
        return settings;
    }

    Properties sinkSettings() {
        Properties settings = read("sink.properties");
        settings.setProperty(
                "connection.url",
                "jdbc:postgresql://%s:%s/%s?reWriteBatchedInserts=true"
                        .formatted(target.host(), target.port(), URLEncoder.encode(target.database(), UTF_8)));
        settings.setProperty("connection.username", target.user());
        settings.setProperty("connection.password", target.password());
        return settings;
    }

    private static Properties read(String resource) {
        try (InputStream in = requireNonNull(Route.class.getResourceAsStream(resource), resource)) {
            Properties settings = new Properties();
            settings.load(in);
            return settings;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
