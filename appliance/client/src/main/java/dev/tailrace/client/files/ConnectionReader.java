package dev.tailrace.client.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.InputLimits;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.client.Certificates;
import dev.tailrace.host.files.PrivateFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one connection. Its engine's descriptor says which keys it has. */
final class ConnectionReader {
    private static final String SECRET = "secret";
    private static final Pattern REFERENCE = Pattern.compile("(env|file):(.+)", Pattern.CASE_INSENSITIVE);
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\w+}|(env|file):[\\w.-]+");

    private final Map<String, EngineDescriptor> engines = new LinkedHashMap<>();
    private final Path folder;

    ConnectionReader(List<EngineDescriptor> descriptors, Path folder) {
        descriptors.forEach(engine -> engines.put(engine.name(), engine));
        descriptors.forEach(engine -> engine.aliases().forEach(alias -> engines.putIfAbsent(alias, engine)));
        this.folder = folder;
    }

    ConnectionSpec read(Value value) {
        Section section = new Section("a connection", value, "\"- name: shop\", with its other keys beneath");
        if (engines.isEmpty()) {
            throw new Mistake(
                    section.line(), "the appliance knows no engine yet", "Approve an agent, which brings its own.");
        }
        if (section.written("engine").isEmpty()) {
            // A misspelt "engine" is better named as such than as a missing one.
            section.allowing(keys(engines.values()));
        }
        EngineDescriptor engine =
                requireNonNull(engines.get(Section.choice("engine", section.required("engine"), engines.keySet())));
        section.allowing(keys(List.of(engine)));
        String name = section.text("name");
        Map<String, String> fields = new LinkedHashMap<>();
        for (Field field : engine.fields()) {
            Optional<Value> given = field.required() && field.defaultValue() == null
                    ? Optional.of(section.required(field.key()))
                    : section.optional(field.key());
            given.ifPresent(written -> fields.put(field.key(), field(field, written)));
        }
        Optional<Value> secret = section.written(SECRET);
        Optional<Value> password = section.written(Section.PASSWORD);
        if (secret.isPresent() && password.isPresent()) {
            throw new Mistake(
                    Math.max(secret.get().line(), password.get().line()),
                    "a connection has both \"secret\" and \"password\"",
                    "Keep one.");
        }
        return new ConnectionSpec(
                name,
                engine.name(),
                fields,
                secret.map(ConnectionReader::secret).orElse(null),
                password.map(ConnectionReader::password).orElse(null));
    }

    private static List<String> keys(Collection<EngineDescriptor> engines) {
        Set<String> keys = new LinkedHashSet<>(List.of("name", "engine"));
        engines.forEach(engine -> engine.fields().forEach(field -> keys.add(field.key())));
        keys.addAll(List.of(SECRET, Section.PASSWORD));
        return List.copyOf(keys);
    }

    private String field(Field field, Value value) {
        return switch (field.kind()) {
            case TEXT -> Section.text(field.key(), value);
            case HOST -> Section.text(field.key(), value).strip();
            case PORT -> Integer.toString(Section.number(field.key(), value, 65_535));
            case CHOICE -> Section.choice(field.key(), value, field.choices());
            case CERTIFICATE -> certificate(field.key(), value);
        };
    }

    private static String secret(Value value) {
        Matcher reference = REFERENCE.matcher(
                value instanceof Value.Scalar ? Section.text(SECRET, value).strip() : "");
        if (!reference.matches()) {
            throw new Mistake(
                    value.line(),
                    "\"secret\" is neither env:NAME nor file:NAME",
                    "Name a secret on the agent's host, with no space after env: or file:, or use \"password\".");
        }
        return reference.group(1).toLowerCase(Locale.ROOT) + ":"
                + reference.group(2).strip();
    }

    private static Secret password(Value value) {
        String text = Section.text(Section.PASSWORD, value);
        Value.Scalar scalar = Section.scalar(Section.PASSWORD, value);
        if (scalar.trimmed()) {
            throw new Mistake(
                    value.line(),
                    "the password has no quotes, and YAML would drop what follows \" #\" or a first word that"
                            + " begins with &",
                    "Put the password in single quotes.");
        }
        if (scalar.bare() && VARIABLE.matcher(text).matches()) {
            throw new Mistake(
                    value.line(),
                    "the password looks like the name of a variable or a secret, and nothing would be put in its place",
                    "Use \"secret: env:NAME\", or put it in single quotes if it is the password itself.");
        }
        return new Secret(text);
    }

    private String certificate(String key, Value value) {
        String written = Section.scalar(key, value).text();
        String pem = written.contains("-----BEGIN ") ? written : certificateFile(key, value);
        if (pem.contains("PRIVATE KEY-----")) {
            throw new Mistake(
                    value.line(),
                    "\"" + key + "\" holds a private key, which must not leave its server",
                    "Give the CA's certificate alone.");
        }
        if (certificates(pem.getBytes(UTF_8)).isEmpty()) {
            throw new Mistake(
                    value.line(),
                    "\"" + key + "\" holds no whole certificate",
                    "Name a file in PEM or DER, or put PEM on the lines beneath \"" + key + ": |\".");
        }
        return pem;
    }

    private String certificateFile(String key, Value value) {
        String path = Section.text(key, value);
        String reason;
        // A file written on Windows should read the same elsewhere.
        try (InputStream in = Files.newInputStream(folder.resolve(path.replace('\\', '/')))) {
            byte[] bytes = in.readNBytes(InputLimits.FILE_BYTES);
            boolean der = bytes.length > 1 && bytes[0] == 0x30 && bytes[1] < 0;
            return der
                    ? certificates(bytes).stream().map(Certificates::toPem).collect(joining())
                    : SavedText.decode(bytes);
        } catch (IOException e) {
            reason = PrivateFiles.reason(e);
        } catch (InvalidPathException e) {
            reason = "this system cannot spell that path";
        } catch (Mistake e) {
            reason = "it is neither PEM nor DER";
        }
        throw new Mistake(
                value.line(),
                "\"" + key + "\" names " + path + ", which cannot be read: " + reason,
                "A relative path starts at " + folder.toAbsolutePath().normalize() + ".");
    }

    private static List<X509Certificate> certificates(byte[] bytes) {
        try {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(bytes))
                    .stream()
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (CertificateException e) {
            return List.of();
        }
    }
}
