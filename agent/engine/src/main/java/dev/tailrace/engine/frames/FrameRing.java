package dev.tailrace.engine.frames;

import static java.util.Objects.requireNonNull;

import com.lmax.disruptor.AlertException;
import com.lmax.disruptor.BatchEventProcessor;
import com.lmax.disruptor.BatchEventProcessorBuilder;
import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import com.lmax.disruptor.SequenceBarrier;
import com.lmax.disruptor.WaitStrategy;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.threads.Latch;
import dev.tailrace.engine.threads.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Hands frames from one thread to a stage on another, through a Disruptor. It has two frames of its own, and borrows
 * more from the agent's buffers while the stage is behind. Both threads block when they have nothing to do.
 */
public final class FrameRing implements AutoCloseable {
    private static final int SLOTS = 16;
    private static final int OWN_FRAMES = 2;

    /** What becomes of each frame, on the ring's thread. */
    public interface Stage {
        /**
         * Handles one frame, which is reused afterwards.
         *
         * @param last whether no other is waiting in the ring
         */
        void accept(Frame frame, boolean last);
    }

    private static final class Slot {
        @Nullable
        Frame frame;
    }

    private final Scheduler scheduler;
    private final Buffers buffers;
    private final RingBuffer<Slot> ring;
    private final BatchEventProcessor<Slot> processor;
    private final Latch started;

    private volatile @Nullable Throwable failure;

    // Guarded by this.
    private final Deque<Frame> spare = new ArrayDeque<>(SLOTS);
    private int allowed = OWN_FRAMES;
    private int inUse;

    /** Once the stage has thrown, it gets no more frames, {@code onFailure} runs, and the ring's methods throw the same. */
    public FrameRing(String name, Scheduler scheduler, Buffers buffers, Stage stage, Runnable onFailure) {
        this.buffers = buffers;
        this.scheduler = scheduler;
        started = new Latch(scheduler);
        ring = RingBuffer.createSingleProducer(Slot::new, SLOTS, new Blocking(scheduler));
        processor = new BatchEventProcessorBuilder().build(ring, ring.newBarrier(), new Handler(stage, onFailure));
        ring.addGatingSequences(processor.getSequence());
        scheduler.start(name, processor);
    }

    /** Takes the frame's content, waiting for room. */
    public void publish(Frame frame) {
        Frame own = take();
        own.takeFrom(frame);
        long sequence = ring.next();
        ring.get(sequence).frame = own;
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
        synchronized (this) {
            scheduler.waitUntil(this, () -> inUse == 0, Long.MAX_VALUE);
            shrink();
        }
        // A processor that is halted before it has begun runs on.
        started.await();
        processor.halt();
    }

    private synchronized Frame take() {
        if (inUse == allowed && allowed < SLOTS && buffers.take(Frame.BUFFER_BYTES)) {
            allowed++;
        }
        scheduler.waitUntil(this, () -> inUse < allowed, Long.MAX_VALUE);
        Frame frame = spare.isEmpty() ? new Frame() : spare.pop();
        inUse++;
        return frame;
    }

    private synchronized void give(Frame frame) {
        inUse--;
        notifyAll();
        frame.body().clear();
        spare.push(frame);
        if (inUse == 0 && !frame.more()) {
            shrink();
        }
    }

    private void shrink() {
        buffers.giveBack((long) (allowed - OWN_FRAMES) * Frame.BUFFER_BYTES);
        allowed = OWN_FRAMES;
        while (spare.size() > 1) {
            spare.pop();
        }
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

    private final class Handler implements EventHandler<Slot> {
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
        public void onEvent(Slot slot, long sequence, boolean endOfBatch) {
            Frame frame = requireNonNull(slot.frame);
            slot.frame = null;
            try {
                if (failure == null) {
                    stage.accept(frame, sequence == ring.getCursor());
                }
            } catch (RuntimeException | Error e) {
                failure = e;
                onFailure.run();
            } finally {
                // The slot is free before the room is, so the producer never spins on the ring.
                done.set(sequence);
                give(frame);
            }
        }
    }
}
