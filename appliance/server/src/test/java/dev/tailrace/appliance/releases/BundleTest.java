package dev.tailrace.appliance.releases;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.releases.Release;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.users.Tokens;
import dev.tailrace.mutation.Mutations;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundleTest {
    private static final String CONTENT = "an installer";

    private final KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();

    @TempDir
    Path root;

    BundleTest() throws GeneralSecurityException {}

    @Test
    void aBundleReplacesTheLastOnlyWhenAllOfItIsAsSigned() throws Exception {
        take(bundle(List.of("agent.deb", "docs/a.md"), file("agent.deb"), file("docs/a.md")));
        byte[] next = bundle(List.of("next.deb"), file("next.deb"));
        var link = new TarArchiveEntry("next.deb", TarConstants.LF_SYMLINK);
        link.setLinkName("../elsewhere");

        Map<String, byte[]> unfit = Map.of(
                "not signed with the trusted key", replace(next, "\"1.0.0\"", "\"2.0.0\""),
                "has another next.deb", replace(next, CONTENT, "a  trojan   "),
                "does not name", bundle(List.of("next.deb"), file("next.deb"), file("more")),
                "does not have the file next.deb", bundle(List.of("next.deb"), link),
                "does not have the file more", bundle(List.of("next.deb", "more"), file("next.deb")),
                "cut short", Arrays.copyOf(next, new String(next, ISO_8859_1).indexOf(CONTENT) + 3));

        assertThat(unfit)
                .allSatisfy((reason, bytes) ->
                        assertThatThrownBy(() -> take(bytes)).hasMessageContainingAll(reason, "[BUNDLE_REFUSED]"));
        assertThat(files())
                .containsExactly(
                        "data/downloads/agent.deb", "data/downloads/docs/a.md", "data/downloads/manifest.json");
        take(next);
        assertThat(files()).containsExactly("data/downloads/manifest.json", "data/downloads/next.deb");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../out", "a/../../../out", "..", "a\\..\\..\\out", "C:out", "a//b", "./a", "a./b", ""})
    void evenASignedEntryCannotLeaveItsFolder(String path) throws Exception {
        assertThatThrownBy(() -> take(bundle(List.of(path), file("x")))).hasMessageContaining("not a plain path");
        assertThatThrownBy(() -> take(bundle(List.of(root.resolve("out").toString()), file("x"))))
                .hasMessageContaining("not a plain path");

        assertThat(files()).isEmpty();
    }

    @Test
    void aDamagedBundleIsRefusedOrWhole() throws Exception {
        Mutations.of(bundle(List.of("agent.deb"), file("agent.deb")))
                .times(300)
                .allocating(32 << 20)
                .feed(bytes -> {
                    take(bytes);
                    assertThat(root.resolve("data/downloads/agent.deb")).hasContent(CONTENT);
                });
    }

    @Test
    void releasesAreOrderedByNumberAndAnyTextIsOneOrNot() {
        assertThat(Release.parse("1.10.0").orElseThrow())
                .isGreaterThan(Release.parse("1.9.12-rc.1").orElseThrow());
        Mutations.ofText("1.2.3-SNAPSHOT", "10.0")
                .feed(text -> Release.parse(text)
                        .ifPresent(release ->
                                assertThat(Release.parse(release.toString())).contains(release)));
    }

    private void take(byte[] bundle) throws IOException {
        new Downloads(Files.createDirectories(root.resolve("data")))
                .replaceWith(Files.write(root.resolve("bundle.tar"), bundle), keys.getPublic());
    }

    private List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString().replace('\\', '/'))
                    .filter(name -> !name.equals("bundle.tar"))
                    .sorted()
                    .toList();
        }
    }

    private static TarArchiveEntry file(String name) {
        var entry = new TarArchiveEntry(name);
        entry.setSize(CONTENT.length());
        return entry;
    }

    private static byte[] replace(byte[] bytes, String from, String to) {
        return new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
    }

    private byte[] bundle(List<String> listed, TarArchiveEntry... entries)
            throws IOException, GeneralSecurityException {
        byte[] manifest = Sql.json(new Manifest(
                        1,
                        "1.0.0",
                        listed.stream()
                                .map(path ->
                                        new Manifest.Entry(path, null, null, CONTENT.length(), Tokens.hash(CONTENT)))
                                .toList()))
                .getBytes(UTF_8);
        Signature signer = Signature.getInstance("Ed25519");
        signer.initSign(keys.getPrivate());
        signer.update(manifest);
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes)) {
            put(tar, new TarArchiveEntry(Manifest.NAME), manifest);
            put(tar, new TarArchiveEntry(Manifest.SIGNATURE), signer.sign());
            for (TarArchiveEntry entry : entries) {
                put(tar, entry, entry.getSize() == 0 ? new byte[0] : CONTENT.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private static void put(TarArchiveOutputStream tar, TarArchiveEntry entry, byte[] content) throws IOException {
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
    }
}
