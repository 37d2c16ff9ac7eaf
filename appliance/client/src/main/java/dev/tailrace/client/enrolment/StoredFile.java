package dev.tailrace.client.enrolment;

import dev.tailrace.api.Json;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** A small private file that is replaced all at once. Its first byte is the version of its format. */
public final class StoredFile {
    private static final byte VERSION = 1;

    private final Member member;
    private final Path path;

    StoredFile(Member member, Path path) {
        this.member = member;
        this.path = path;
    }

    public Optional<byte[]> read() {
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(path);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable("read", e);
        }
        if (bytes.length == 0 || bytes[0] < VERSION) {
            throw damaged();
        }
        if (bytes[0] > VERSION) {
            throw member.fileTooNew()
                    .exception(path + " is in format " + bytes[0] + ", and this release reads format " + VERSION + ".");
        }
        return Optional.of(Arrays.copyOfRange(bytes, 1, bytes.length));
    }

    public <T> Optional<T> readJson(Class<T> type) {
        return read().map(json -> parse(json, type));
    }

    public <T> T parse(byte[] json, Class<T> type) {
        return Json.read(json, type).orElseThrow(this::damaged);
    }

    public void write(byte[] content) {
        try {
            PrivateFiles.write(
                    path,
                    ByteBuffer.allocate(1 + content.length)
                            .put(VERSION)
                            .put(content)
                            .array());
        } catch (IOException e) {
            throw unusable("written", e);
        }
    }

    public void writeJson(Record content) {
        write(json(content));
    }

    public static byte[] json(Record content) {
        try {
            return Json.MAPPER.writeValueAsBytes(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void delete() {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw unusable("deleted", e);
        }
    }

    public FaultException damaged() {
        return member.fileDamaged().exception(path + " is damaged.");
    }

    private FaultException unusable(String how, IOException failure) {
        return ClientFault.FILE_UNUSABLE.exception(
                path + " cannot be " + how + ": " + PrivateFiles.reason(failure) + ".");
    }
}
