package dev.tailrace.appliance.backups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.mutation.Mutations;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
    private static final Envelope.Lock LOCK = salt -> new SecretKeySpec(Arrays.copyOf(salt, 32), "AES");
    private static final int HEAD = 18 + 16;
    private static final int CHUNK = 5 + (64 << 10) + 16;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 65_536, 65_537, 200_000})
    void anyLengthComesBack(int length) throws IOException {
        assertThat(open(seal(plain(length)))).isEqualTo(plain(length));
    }

    @Test
    void chunksCannotBeDroppedMovedOrCalledTheLast() throws IOException {
        byte[] sealed = seal(plain(200_000));
        byte[] cut = Arrays.copyOf(sealed, HEAD + 2 * CHUNK);
        byte[] ended = cut.clone();
        ended[HEAD + CHUNK] = 1;
        byte[] repeated = sealed.clone();
        System.arraycopy(sealed, HEAD, repeated, HEAD + CHUNK, CHUNK);

        for (byte[] changed : List.of(cut, ended, repeated)) {
            assertThatThrownBy(() -> open(changed)).hasMessageContaining("[BACKUP_UNREADABLE]");
        }
    }

    @Test
    void aDamagedCopyIsRefusedOrTheSame() throws IOException {
        Mutations.of(seal(plain(300))).feed(bytes -> assertThat(open(bytes)).isEqualTo(plain(300)));
    }

    private static byte[] plain(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private static byte[] seal(byte[] plain) throws IOException {
        var file = new ByteArrayOutputStream();
        try (OutputStream out = Envelope.sealing(file, LOCK)) {
            out.write(plain);
        }
        return file.toByteArray();
    }

    private static byte[] open(byte[] sealed) throws IOException {
        return Envelope.opening(new ByteArrayInputStream(sealed), LOCK).readAllBytes();
    }
}
