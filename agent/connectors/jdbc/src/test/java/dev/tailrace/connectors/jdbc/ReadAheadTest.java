package dev.tailrace.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    @Test
    void smallReadsTakeTheStreamWholeInFewLargeOnesAndATimeOutLosesNothing() throws IOException {
        byte[] sent = new byte[1 << 20];
        new Random(1).nextBytes(sent);
        int[] reads = {0};
        ReadAhead in = new ReadAhead(new FilterInputStream(new ByteArrayInputStream(sent)) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (++reads[0] % 2 == 0) {
                    throw new SocketTimeoutException();
                }
                return super.read(bytes, offset, length);
            }
        });

        byte[] received = new byte[sent.length];
        int timeOuts = 0;
        for (int at = 0; at < sent.length; ) {
            try {
                assertThat(in.available()).isEqualTo(sent.length - at);
                at += in.read(received, at, Math.min(100, sent.length - at));
            } catch (SocketTimeoutException e) {
                timeOuts++;
            }
        }

        assertThat(received).isEqualTo(sent);
        assertThat(timeOuts).isBetween(1, 15);
    }
}
