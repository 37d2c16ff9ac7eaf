package dev.tailrace.mutation;

import com.sun.management.ThreadMXBean;
import dev.tailrace.api.faults.FaultException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a parser over its inputs. It has a thread of its own, so that a hang can be reported. */
final class Trial {
    /** All that is allocated counts, garbage too, and a parser of text makes several objects of a character. */
    private static final int BYTES_PER_INPUT_BYTE = 1024;

    private static final int BYTES_SHOWN = 400;
    private static final int MOST_FAILURES = 8;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Parser<byte[]> parser;
    private final Class<? extends Exception> declared;
    private final long fixedBytes;

    /** By what went wrong and where, so that one bug does not hide the others. */
    private final Map<String, AssertionError> failures = Collections.synchronizedMap(new LinkedHashMap<>());

    private volatile Input current = new Input("nothing", new byte[0]);

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Input(String name, byte[] bytes, long sinceNanos) {
        Input(String name, byte[] bytes) {
            this(name, bytes, System.nanoTime());
        }
    }

    private record Outcome(@Nullable Throwable thrown, long allocated) {}

    Trial(Parser<byte[]> parser, Class<? extends Exception> declared, long fixedBytes) {
        this.parser = parser;
        this.declared = declared;
        this.fixedBytes = fixedBytes;
    }

    /** Returns what failed. The patience is for one input. */
    List<AssertionError> run(List<byte[]> samples, Mutator mutator, int count, Duration patience) {
        var work = new FutureTask<>(() -> parseAll(samples, mutator, count), true);
        Thread thread = new Thread(work, "mutations");
        thread.setDaemon(true);
        thread.start();
        try {
            while (!isOver(work)) {
                if (System.nanoTime() - current.sinceNanos() > patience.toNanos()) {
                    Throwable where = new Throwable("where it was");
                    where.setStackTrace(thread.getStackTrace());
                    fail("hang", "did not end within " + patience.toSeconds() + " s", where);
                    break;
                }
            }
            return List.copyOf(failures.values());
        } finally {
            work.cancel(true);
        }
    }

    private static boolean isOver(Future<?> work) {
        try {
            work.get(100, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException("The run did not finish", e);
        }
    }

    private void parseAll(List<byte[]> samples, Mutator mutator, int count) {
        for (int i = 0; i < samples.size(); i++) {
            current = new Input("Sample " + i, samples.get(i));
            Throwable thrown = parse().thrown();
            if (thrown != null) {
                // Copies of input that is refused anyway would prove nothing.
                fail(current.name(), "is not valid to begin with: " + thrown, thrown);
                return;
            }
        }
        for (int i = 0;
                i < count
                        && failures.size() < MOST_FAILURES
                        && !Thread.currentThread().isInterrupted();
                i++) {
            current = new Input("Copy " + i, mutator.next());
            judge(parse());
        }
    }

    private void judge(Outcome outcome) {
        Throwable thrown = outcome.thrown();
        long allowed = fixedBytes + (long) BYTES_PER_INPUT_BYTE * current.bytes().length;
        if (thrown != null && !(thrown instanceof FaultException) && !declared.isInstance(thrown)) {
            String place = Stream.of(thrown.getStackTrace())
                    .filter(frame -> frame.getClassName().startsWith("dev.tailrace."))
                    .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                    .findFirst()
                    .orElse("");
            fail(thrown.getClass() + place, "ended in " + thrown + place, thrown);
        } else if (outcome.allocated() > allowed && parse().allocated() > allowed) {
            // Measured twice, because the first time down a path also loads its classes.
            fail("memory", "allocated " + outcome.allocated() + " bytes, where " + allowed + " are allowed", thrown);
        }
    }

    private Outcome parse() {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        Throwable thrown = null;
        try {
            parser.parse(current.bytes());
        } catch (Exception | Error e) {
            thrown = e;
        }
        return new Outcome(thrown, THREADS.getCurrentThreadAllocatedBytes() - before);
    }

    private void fail(String kind, String what, @Nullable Throwable cause) {
        Input input = current;
        failures.computeIfAbsent(
                kind, first -> new AssertionError(input.name() + " " + what + "\n    " + show(input.bytes()), cause));
    }

    private static String show(byte[] bytes) {
        StringBuilder shown = new StringBuilder(bytes.length + " bytes: ");
        for (int i = 0; i < Math.min(bytes.length, BYTES_SHOWN); i++) {
            byte each = bytes[i];
            shown.append(
                    each >= ' ' && each <= '~' && each != '\\' ? Character.toString(each) : "\\x%02x".formatted(each));
        }
        return shown.toString();
    }
}
