package dev.tailrace.appliance.certificates;

import java.io.IOException;
import java.io.StringReader;
import java.util.Base64;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** DER as text, with the same line ends on every platform. */
public final class Pem {
    private Pem() {}

    public static String write(String type, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + type + "-----\n" + lines + "\n-----END " + type + "-----\n";
    }

    public static byte[] read(String text) throws IOException {
        try (var reader = new PemReader(new StringReader(text))) {
            PemObject object = reader.readPemObject();
            if (object == null) {
                throw new IOException("No PEM block");
            }
            return object.getContent();
        } catch (IllegalStateException badBase64) {
            throw new IOException(badBase64);
        }
    }
}
