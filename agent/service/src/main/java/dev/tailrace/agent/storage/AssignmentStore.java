package dev.tailrace.agent.storage;

import dev.tailrace.client.enrolment.StoredFile;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;

/**
 * The last assignments that the appliance gave, for when it is away. They hold passwords, so they are sealed.
 *
 * <pre>
 * | version: 1 | nonce: 12 | JSON under AES-256-GCM | tag: 16 |
 * </pre>
 */
public final class AssignmentStore {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private final StoredFile file;
    private final SecretKey key;
    private final SecureRandom random = new SecureRandom();

    public AssignmentStore(DataFolder folder) {
        this.file = folder.assignments();
        this.key = folder.key().forAssignments();
    }

    /** Empty when nothing is known, which is not the same as knowing that nothing is assigned. */
    public Optional<Assigned> load() {
        return file.read().map(stored -> file.parse(open(stored), Assigned.class));
    }

    public void save(Assigned assigned) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(StoredFile.json(assigned));
            file.write(ByteBuffer.allocate(NONCE_BYTES + encrypted.length)
                    .put(nonce)
                    .put(encrypted)
                    .array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has AES-GCM", e);
        }
    }

    public void forget() {
        file.delete();
    }

    private byte[] open(byte[] encrypted) {
        if (encrypted.length < NONCE_BYTES + TAG_BYTES) {
            throw file.damaged();
        }
        try {
            return cipher(Cipher.DECRYPT_MODE, encrypted)
                    .doFinal(encrypted, NONCE_BYTES, encrypted.length - NONCE_BYTES);
        } catch (GeneralSecurityException e) {
            throw file.damaged();
        }
    }

    private Cipher cipher(int mode, byte[] startingWithNonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, startingWithNonce, 0, NONCE_BYTES));
        return cipher;
    }
}
