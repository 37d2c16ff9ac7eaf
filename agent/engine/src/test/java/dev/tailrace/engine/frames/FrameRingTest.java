package dev.tailrace.engine.frames;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.threads.Latch;
import dev.tailrace.engine.threads.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FrameRingTest {
    @Test
    void framesArriveInOrderAndCloseWaitsForThem() {
        List<Integer> seen = new ArrayList<>();
        try (FrameRing ring = new FrameRing(
                "test",
                Scheduler.SYSTEM,
                new Buffers(Long.MAX_VALUE),
                (frame, last) -> seen.add(frame.body().view().getInt()),
                () -> {})) {
            Frame frame = new Frame();
            for (int number = 0; number < 1000; number++) {
                frame.body().putInt(number);
                ring.publish(frame);
            }
        }
        assertThat(seen).isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource({"0, 2", "3, 5", "100, 16"})
    void aRingThatIsBehindBorrowsWhatThereIsAndGivesItBack(long shared, int held) throws InterruptedException {
        Buffers buffers = new Buffers(shared * Frame.BUFFER_BYTES);
        Latch release = new Latch(Scheduler.SYSTEM);
        AtomicInteger published = new AtomicInteger();
        try (FrameRing ring =
                new FrameRing("test", Scheduler.SYSTEM, buffers, (frame, last) -> release.await(), () -> {})) {
            Thread producer = new Thread(() -> {
                while (published.get() < 20) {
                    ring.publish(new Frame());
                    published.incrementAndGet();
                }
            });
            producer.start();
            try {
                await().until(() -> producer.getState() == Thread.State.TIMED_WAITING);
                assertThat(published).hasValue(held);
            } finally {
                release.open();
            }
            producer.join();
            await().until(() -> buffers.left() == shared * Frame.BUFFER_BYTES);
        }
    }

    @Test
    void theStagesFaultReachesTheProducerAndEndsTheFrames() {
        AtomicInteger calls = new AtomicInteger();
        Latch told = new Latch(Scheduler.SYSTEM);
        FrameRing.Stage failing = (frame, last) -> {
            calls.incrementAndGet();
            throw new IllegalStateException("broken");
        };
        try (FrameRing ring = new FrameRing("test", Scheduler.SYSTEM, new Buffers(0), failing, told::open)) {
            assertThatThrownBy(() -> {
                        ring.publish(new Frame());
                        told.await();
                        ring.publish(new Frame());
                    })
                    .hasMessage("broken");
        }
        assertThat(calls).hasValue(1);
    }
}
