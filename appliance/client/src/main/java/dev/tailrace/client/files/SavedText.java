package dev.tailrace.client.files;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** Text as editors and shells save it: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, any line ending. */
public final class SavedText {
    private SavedText() {}

    /**
     * The text with no mark and with {@code \n} for every line ending.
     *
     * @param origin names the text in a fault
     */
    public static String decode(byte[] bytes, String origin) {
        try {
            return decode(bytes);
        } catch (Mistake mistake) {
            throw mistake.in(origin, ClientFault.FILE_UNUSABLE);
        }
    }

    static String decode(byte[] bytes) {
        Charset charset = charset(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean failed = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        String text = decoded.flip()
                .toString()
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                // Files that were joined have a mark where each began.
                .replaceAll("(?m)^\uFEFF+", "");
        if (failed) {
            throw new Mistake(
                    lineAt(text, text.length()), "the text is not valid " + charset.name(), "Save it as UTF-8.");
        }
        return text;
    }

    static int lineAt(String text, int index) {
        return 1 + (int) text.chars().limit(index).filter(c -> c == '\n').count();
    }

    /** Without a mark, the zero bytes around a first character in ASCII give the encoding away. */
    private static Charset charset(byte[] bytes) {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
        if (start.matches("fffe0000|..000000")) {
            return Charset.forName("UTF-32LE");
        }
        if (start.matches("0000feff|000000..")) {
            return Charset.forName("UTF-32BE");
        }
        if (start.matches("(fffe|..00).*")) {
            return UTF_16LE;
        }
        return start.matches("(feff|00..).*") ? UTF_16BE : UTF_8;
    }

    /** Reads a small file, such as a certificate. */
    public static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return decode(in.readNBytes(1 << 20), file.toString());
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception(file + " cannot be read: " + PrivateFiles.reason(e) + ".");
        }
    }
}
