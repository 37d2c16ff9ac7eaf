package dev.tailrace.engine.frames;

import com.lmax.disruptor.AlertException;
import com.lmax.disruptor.BatchEventProcessor;
import com.lmax.disruptor.BatchEventProcessorBuilder;
import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import com.lmax.disruptor.SequenceBarrier;
import com.lmax.disruptor.WaitStrategy;
import dev.tailrace.engine.threads.Latch;
import dev.tailrace.engine.threads.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Hands frames from one thread to a stage on another, through a Disruptor. It is bounded in bytes: a large frame takes the
 * room of several, and one larger than the ring travels alone. Both threads block when they have nothing to do.
 */
public final class FrameRing implements AutoCloseable {
    private static final int SLOTS = 16;

    /** What becomes of each frame, on the ring's thread. */
    public interface Stage {
        /**
         * Handles one frame, which is reused afterwards.
         *
         * @param last whether no other is waiting in the ring
         */
        void accept(Frame frame, boolean last);
    }

    private final Scheduler scheduler;
    private final RingBuffer<Frame> ring;
    private final BatchEventProcessor<Frame> processor;
    private final Latch started;

    private volatile @Nullable Throwable failure;

    /** Guarded by this. */
    private int room = SLOTS;

    /** Once the stage has thrown, it gets no more frames, {@code onFailure} runs, and the ring's methods throw the same. */
    public FrameRing(String name, Scheduler scheduler, Stage stage, Runnable onFailure) {
        this.scheduler = scheduler;
        started = new Latch(scheduler);
        ring = RingBuffer.createSingleProducer(Frame::new, SLOTS, new Blocking(scheduler));
        processor = new BatchEventProcessorBuilder().build(ring, ring.newBarrier(), new Handler(stage, onFailure));
        ring.addGatingSequences(processor.getSequence());
        scheduler.start(name, processor);
    }

    /** Takes the frame's content, waiting for room. */
    public void publish(Frame frame) {
        take(slotsFor(frame));
        long sequence = ring.next();
        ring.get(sequence).takeFrom(frame);
        ring.publish(sequence);
        check();
    }

    public boolean hasFailed() {
        return failure != null;
    }

    /** Throws what the stage threw, if it has. */
    public void check() {
        Throwable thrown = failure;
        if (thrown instanceof Error error) {
            throw error;
        }
        if (thrown instanceof RuntimeException exception) {
            throw exception;
        }
    }

    /** Waits until the stage is done with every frame, and ends its thread. */
    @Override
    public void close() {
        take(SLOTS);
        // A processor that is halted before it has begun runs on.
        started.await();
        processor.halt();
    }

    private synchronized void take(int slots) {
        scheduler.waitUntil(this, () -> room >= slots, Long.MAX_VALUE);
        room -= slots;
    }

    private synchronized void give(int slots) {
        room += slots;
        notifyAll();
    }

    private static int slotsFor(Frame frame) {
        return Math.max(1, Math.min(SLOTS, frame.body().size() / Frame.BYTES));
    }

    /** The Disruptor's blocking strategy, on our scheduler. */
    private record Blocking(Scheduler scheduler) implements WaitStrategy {
        @Override
        public long waitFor(long sequence, Sequence cursor, Sequence dependent, SequenceBarrier barrier)
                throws AlertException {
            if (cursor.get() < sequence) {
                synchronized (this) {
                    scheduler.waitUntil(this, () -> cursor.get() >= sequence || barrier.isAlerted(), Long.MAX_VALUE);
                }
                barrier.checkAlert();
            }
            return cursor.get();
        }

        @Override
        public synchronized void signalAllWhenBlocking() {
            notifyAll();
        }
    }

    private final class Handler implements EventHandler<Frame> {
        private final Stage stage;
        private final Runnable onFailure;
        private Sequence done = new Sequence();

        Handler(Stage stage, Runnable onFailure) {
            this.stage = stage;
            this.onFailure = onFailure;
        }

        @Override
        public void setSequenceCallback(Sequence sequence) {
            done = sequence;
        }

        @Override
        public void onStart() {
            started.open();
        }

        @Override
        public void onEvent(Frame frame, long sequence, boolean endOfBatch) {
            int slots = slotsFor(frame);
            try {
                if (failure == null) {
                    stage.accept(frame, endOfBatch);
                }
            } catch (RuntimeException | Error e) {
                failure = e;
                onFailure.run();
            } finally {
                frame.body().clear();
                // The slot is free before the room is, so the producer never spins on the ring.
                done.set(sequence);
                give(slots);
            }
        }
    }
}
