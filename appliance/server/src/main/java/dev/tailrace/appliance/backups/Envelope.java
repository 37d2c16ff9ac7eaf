package dev.tailrace.appliance.backups;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.appliance.users.PasswordHash;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The encryption of a backup.
 *
 * <pre>
 * "tailrace-backup 1\n" | salt (16) | chunk ...
 * chunk: last (1) | length (4) | AES-256-GCM of up to 64 KiB, with its tag
 * </pre>
 *
 * The key is Argon2id (64 MiB, 3 passes) of the passphrase. A chunk's nonce is its number and whether it is the last, so none can
 * be moved or left out, and a file that is cut short is noticed.
 */
final class Envelope {
    private static final String MAGIC = "tailrace-backup ";
    private static final byte[] HEADER = (MAGIC + "1\n").getBytes(UTF_8);
    private static final int SALT_BYTES = 16;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int TAG_BYTES = 16;

    private final SecretKey key;
    private long chunks;

    /** Gives the key for a salt. */
    interface Lock {
        SecretKey key(byte[] salt);

        static Lock of(Secret passphrase) {
            return salt -> new SecretKeySpec(PasswordHash.derive(passphrase, salt, 64 << 10, 3, 1), "AES");
        }
    }

    private Envelope(SecretKey key) {
        this.key = key;
    }

    /** The last chunk is written on closing, which closes the file too. */
    static OutputStream sealing(OutputStream file, Lock lock) throws IOException {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        file.write(HEADER);
        file.write(salt);
        return new Envelope(lock.key(salt)).new Sealing(new DataOutputStream(file));
    }

    /** Gives only bytes that are as they were written. The file is whole once this has been read to its end. */
    static InputStream opening(InputStream file, Lock lock) throws IOException {
        byte[] header = file.readNBytes(HEADER.length);
        if (!Arrays.equals(header, HEADER)) {
            throw new String(header, UTF_8).startsWith(MAGIC)
                    ? HostFault.STORE_TOO_NEW.exception(
                            "The backup is in the format of a later release.", "Restore it with that release.")
                    : HostFault.BACKUP_UNREADABLE.exception("The file is not a backup of an appliance.");
        }
        byte[] salt = file.readNBytes(SALT_BYTES);
        if (salt.length < SALT_BYTES) {
            throw cutShort();
        }
        return new Envelope(lock.key(salt)).new Opening(new DataInputStream(file));
    }

    private byte[] transform(int mode, boolean last, byte[] bytes, int length) throws GeneralSecurityException {
        byte[] nonce =
                ByteBuffer.allocate(12).putLong(chunks).putInt(last ? 1 : 0).array();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(8 * TAG_BYTES, nonce));
        byte[] result = cipher.doFinal(bytes, 0, length);
        chunks++;
        return result;
    }

    private static FaultException cutShort() {
        return HostFault.BACKUP_UNREADABLE.exception("The backup is cut short or damaged.", "Use another copy of it.");
    }

    private final class Sealing extends OutputStream {
        private final DataOutputStream file;
        private final ByteBuffer pending = ByteBuffer.allocate(CHUNK_BYTES);

        Sealing(DataOutputStream file) {
            this.file = file;
        }

        @Override
        public void write(int next) throws IOException {
            write(new byte[] {(byte) next}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                if (!pending.hasRemaining()) {
                    seal(false);
                }
                int count = Math.min(length - done, pending.remaining());
                pending.put(bytes, offset + done, count);
                done += count;
            }
        }

        @Override
        public void close() throws IOException {
            try (file) {
                seal(true);
            }
        }

        private void seal(boolean last) throws IOException {
            try {
                byte[] sealed = transform(Cipher.ENCRYPT_MODE, last, pending.array(), pending.position());
                file.writeBoolean(last);
                file.writeInt(sealed.length);
                file.write(sealed);
                pending.clear();
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Every Java runtime has AES-GCM", e);
            }
        }
    }

    private final class Opening extends InputStream {
        private final DataInputStream file;
        private ByteBuffer plain = ByteBuffer.allocate(0);
        private boolean last;

        Opening(DataInputStream file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (!plain.hasRemaining()) {
                if (last) {
                    return -1;
                }
                open();
            }
            int count = Math.min(length, plain.remaining());
            plain.get(into, offset, count);
            return count;
        }

        private void open() throws IOException {
            try {
                last = file.readBoolean();
                int length = file.readInt();
                if (length < TAG_BYTES || length > CHUNK_BYTES + TAG_BYTES) {
                    throw cutShort();
                }
                byte[] sealed = new byte[length];
                file.readFully(sealed);
                plain = ByteBuffer.wrap(transform(Cipher.DECRYPT_MODE, last, sealed, length));
            } catch (EOFException e) {
                throw cutShort();
            } catch (GeneralSecurityException e) {
                throw chunks == 0
                        ? HostFault.BACKUP_UNREADABLE.exception("The passphrase is wrong, or the backup is damaged.")
                        : cutShort();
            }
        }
    }
}
