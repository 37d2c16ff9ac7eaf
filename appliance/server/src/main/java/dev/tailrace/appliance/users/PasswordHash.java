package dev.tailrace.appliance.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.UserFault;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** Argon2id in the PHC string format. A hash names its own cost, so the cost of new ones can be raised. */
public final class PasswordHash {
    private static final int SHORTEST = 8;
    private static final int LONGEST = 1024;
    private static final int MEMORY_KIB = 19 * 1024;
    private static final int PASSES = 2;
    private static final int LANES = 1;
    private static final int SALT_BYTES = 16;
    private static final int HASH_BYTES = 32;
    private static final Pattern FORM =
            Pattern.compile("\\$argon2id\\$v=19\\$m=(\\d+),t=(\\d+),p=(\\d+)\\$([^$]+)\\$([^$]+)");
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Checked in place of an unknown user's hash, so that the answer takes as long as for a known one. */
    static final String OF_NOBODY = format(new byte[SALT_BYTES], new byte[HASH_BYTES]);

    private PasswordHash() {}

    static void checkLength(Secret password) {
        int length = password.reveal().codePointCount(0, password.reveal().length());
        if (length < SHORTEST || length > LONGEST) {
            throw UserFault.PASSWORD_REFUSED.exception(
                    "The password is too " + (length < SHORTEST ? "short." : "long."),
                    "Choose one of " + SHORTEST + " to " + LONGEST + " characters.");
        }
    }

    static String of(Secret password) {
        byte[] salt = new byte[SALT_BYTES];
        RANDOM.nextBytes(salt);
        return format(salt, derive(password, salt, MEMORY_KIB, PASSES, LANES));
    }

    static boolean matches(String hash, Secret password) {
        Matcher parts = FORM.matcher(hash);
        if (!parts.matches()) {
            throw new IllegalStateException("A stored password hash is not Argon2id");
        }
        byte[] derived = derive(
                password,
                Base64.getDecoder().decode(parts.group(4)),
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)));
        return MessageDigest.isEqual(derived, Base64.getDecoder().decode(parts.group(5)));
    }

    private static String format(byte[] salt, byte[] hash) {
        Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
        return "$argon2id$v=19$m=" + MEMORY_KIB + ",t=" + PASSES + ",p=" + LANES + "$" + base64.encodeToString(salt)
                + "$" + base64.encodeToString(hash);
    }

    /** Stretches a password into 256 bits. */
    public static byte[] derive(Secret password, byte[] salt, int memoryKib, int passes, int lanes) {
        var generator = new Argon2BytesGenerator();
        generator.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withVersion(Argon2Parameters.ARGON2_VERSION_13)
                .withSalt(salt)
                .withMemoryAsKB(memoryKib)
                .withIterations(passes)
                .withParallelism(lanes)
                .build());
        byte[] hash = new byte[HASH_BYTES];
        // Keyboards differ in how they compose an accented letter.
        generator.generateBytes(
                Normalizer.normalize(password.reveal(), Normalizer.Form.NFC).getBytes(UTF_8), hash);
        return hash;
    }
}
