package dev.tailrace.engine.frames;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tailrace.engine.threads.Latch;
import dev.tailrace.engine.threads.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FrameRingTest {
    @Test
    void framesArriveInOrderAndCloseWaitsForThem() {
        List<Integer> seen = new ArrayList<>();
        try (FrameRing ring = new FrameRing(
                "test",
                Scheduler.SYSTEM,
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

    @Test
    void aFrameLargerThanTheRingTravelsAlone() throws InterruptedException {
        Latch release = new Latch(Scheduler.SYSTEM);
        AtomicInteger published = new AtomicInteger();
        try (FrameRing ring = new FrameRing("test", Scheduler.SYSTEM, (frame, last) -> release.await(), () -> {})) {
            Thread producer = new Thread(() -> {
                Frame frame = new Frame();
                frame.body().extend(20 * Frame.BYTES);
                ring.publish(frame);
                published.incrementAndGet();
                ring.publish(frame);
                published.incrementAndGet();
            });
            producer.start();
            try {
                await().until(() -> published.get() == 1 && producer.getState() == Thread.State.TIMED_WAITING);
            } finally {
                release.open();
            }
            producer.join();
        }
        assertThat(published).hasValue(2);
    }

    @Test
    void theStagesFaultReachesTheProducerAndEndsTheFrames() {
        AtomicInteger calls = new AtomicInteger();
        Latch told = new Latch(Scheduler.SYSTEM);
        FrameRing.Stage failing = (frame, last) -> {
            calls.incrementAndGet();
            throw new IllegalStateException("broken");
        };
        try (FrameRing ring = new FrameRing("test", Scheduler.SYSTEM, failing, told::open)) {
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
