package dev.tailrace.engine.compare;

import dev.tailrace.api.Json;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.stored.Stored;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import org.jspecify.annotations.Nullable;

/**
 * What outlives the agent's process. A file that is damaged, or is of another load, is as good as none. The file {@code compare}
 * holds a {@link Summary}. The file {@code differences} holds keys, and so is sealed with AES-GCM, together with its version and
 * its load:
 *
 * <pre>
 * version: u8 | nonce: 12 bytes | JSON | tag: 16 bytes
 * </pre>
 */
record CompareFiles(Disk disk, Path folder, SecretKey key) {
    private static final byte VERSION = 1;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final int HEADER_BYTES = 1 + NONCE_BYTES;
    private static final SecureRandom RANDOM = new SecureRandom();

    record Summary(
            long load,
            @Nullable Timetable timetable,
            @Nullable CompareRun latest) {}

    private record Differences(List<Findings.Table> tables) {}

    Summary summary(long load) {
        try {
            String text = disk.text(summaryFile());
            Summary summary = text == null ? null : Stored.read(text, Summary.class);
            return summary != null && summary.load() == load ? summary : new Summary(load, null, null);
        } catch (IOException e) {
            throw Disk.failed(summaryFile(), e);
        } catch (IllegalArgumentException e) {
            return new Summary(load, null, null);
        }
    }

    void save(Summary summary) {
        try {
            disk.replace(summaryFile(), Stored.write(summary));
        } catch (IOException e) {
            throw Disk.failed(summaryFile(), e);
        }
    }

    List<Findings.Table> differences(long load) {
        byte[] sealed;
        try (Disk.File file = disk.open(differencesFile())) {
            sealed = new byte[Math.toIntExact(file.size())];
            file.read(0, sealed, 0, sealed.length);
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw Disk.failed(differencesFile(), e);
        }
        if (sealed.length > 0 && sealed[0] > VERSION) {
            throw PipelineFault.FORMAT_TOO_NEW.exception(
                    differencesFile() + " has format " + sealed[0] + ", and this agent reads format " + VERSION + ".");
        }
        if (sealed.length < HEADER_BYTES + TAG_BYTES) {
            return List.of();
        }
        try {
            byte[] json = cipher(Cipher.DECRYPT_MODE, sealed, load)
                    .doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES);
            return Json.read(json, Differences.class).map(Differences::tables).orElse(List.of());
        } catch (AEADBadTagException e) {
            return List.of();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM is not to be had", e);
        }
    }

    void save(long load, List<Findings.Table> tables) {
        try {
            if (tables.isEmpty()) {
                disk.delete(differencesFile());
                disk.syncFolder(folder);
                return;
            }
            byte[] header = new byte[HEADER_BYTES];
            RANDOM.nextBytes(header);
            header[0] = VERSION;
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, header, load)
                    .doFinal(Json.MAPPER.writeValueAsBytes(new Differences(tables)));
            disk.replace(
                    differencesFile(),
                    ByteBuffer.allocate(HEADER_BYTES + sealed.length)
                            .put(header)
                            .put(sealed)
                            .array());
        } catch (IOException e) {
            throw Disk.failed(differencesFile(), e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM is not to be had", e);
        }
    }

    private Cipher cipher(int mode, byte[] header, long load) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, header, 1, NONCE_BYTES));
        cipher.updateAAD(
                ByteBuffer.allocate(1 + Long.BYTES).put(header[0]).putLong(load).array());
        return cipher;
    }

    private Path summaryFile() {
        return folder.resolve("compare");
    }

    private Path differencesFile() {
        return folder.resolve("differences");
    }
}
