package dev.tailrace.mutation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.ClientFault;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Each kind of bug is planted in a small parser, and must be found. */
class MutationsTest {
    /** A length, then that many bytes. */
    private static final byte[] RECORD = {0, 0, 0, 3, 'a', 'b', 'c'};

    private static volatile byte[] kept;

    @Test
    void aParserThatChecksItsInputPasses() {
        AtomicInteger refused = new AtomicInteger();

        Mutations.of(RECORD).feed(input -> {
            if (input.length < 4 || ByteBuffer.wrap(input).getInt() != input.length - 4) {
                refused.incrementAndGet();
                throw ClientFault.FILE_UNUSABLE.exception("The record is damaged.");
            }
        });

        assertThat(refused).hasPositiveValue();
    }

    @Test
    void anExceptionWithoutACodeFailsWithTheSeedAndTheInput() {
        assertThatThrownBy(() -> Mutations.of(RECORD)
                        .seed(7)
                        .feed(input -> ByteBuffer.wrap(input).getInt()))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "-Dtailrace.seed=7", "BufferUnderflowException at MutationsTest.java", " bytes: ");
    }

    @Test
    void onlyTheDeclaredExceptionPasses() {
        Mutations<String> numbers = Mutations.ofText("12").declaring(NumberFormatException.class);

        numbers.feed(Long::parseLong);
        assertThatThrownBy(() -> numbers.feed(text -> Math.toIntExact(Long.parseLong(text))))
                .hasMessageContaining("ArithmeticException");
    }

    @Test
    void aLengthThatIsBelievedFails() {
        assertThatThrownBy(() -> Mutations.of(RECORD).times(500).feed(input -> {
                    int length = input.length < 4 ? 0 : ByteBuffer.wrap(input).getInt();
                    kept = new byte[Math.max(0, Math.min(length, 5 << 20))];
                }))
                .hasMessageContainingAll("allocated", "are allowed");
        assertThat(kept).isNotNull();
    }

    @Test
    void recursionWithoutALimitFails() {
        assertThatThrownBy(() -> Mutations.ofText("[a]").times(10_000).feed(text -> descend(text, 0)))
                .hasMessageContaining("StackOverflowError");
    }

    @Test
    void aHangFails() {
        assertThatThrownBy(() -> Mutations.of(RECORD)
                        .patience(Duration.ofMillis(200))
                        .feed(input -> {
                            if (input.length < RECORD.length) {
                                new CountDownLatch(1).await();
                            }
                        }))
                .hasMessageContaining("did not end");
    }

    @Test
    void aSampleThatIsRefusedFails() {
        assertThatThrownBy(() -> Mutations.ofText("x")
                        .declaring(NumberFormatException.class)
                        .feed(Long::parseLong))
                .hasMessageContaining("Sample 0 is not valid to begin with");
    }

    @Test
    void aSeedGivesTheSameCopiesEveryTime() {
        assertThat(copies(1)).isEqualTo(copies(1)).isNotEqualTo(copies(2));
    }

    /** Takes ten calls for each level, so that no size of stack is enough. */
    private static int descend(String text, int calls) {
        return text.startsWith("[", calls / 10) ? 1 + descend(text, calls + 1) : 0;
    }

    private static List<String> copies(long seed) {
        List<String> copies = new ArrayList<>();
        Mutations.ofText("{\"a\": [1, 2]}").seed(seed).times(50).feed(copies::add);
        return copies;
    }
}
