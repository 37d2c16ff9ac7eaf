package dev.tailrace.samples.jmh;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Row;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Each invocation handles {@link #CHANGES} changes, so JMH's ns/op and B/op are for one change. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ChangeBenchmark.CHANGES)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 700, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx512m")
public abstract class ChangeBenchmark {
    /** About what fills one batch of apply. */
    public static final int CHANGES = 30_000;

    /** Inserts come this many to a transaction. An update is a transaction by itself. */
    protected static final int INSERTS_PER_TRANSACTION = 1000;

    /** Written to, so that the compiler cannot leave out the work that leads here. */
    public long consumedBytes;

    private Consumer<Row> rows = row -> consumedBytes += row.length();
    private Consumer<Frame> frames = frame -> consumedBytes += frame.body().size();

    /** Has the rows that come out, in frames or not, shown to a test. */
    final void observe(Consumer<Row> observer) {
        FrameReader reader = new FrameReader();
        ChangeSink sink = new NewRows(observer);
        rows = observer;
        frames = frame -> reader.replay(frame, sink);
    }

    protected final void consumeRow(Row row) {
        rows.accept(row);
    }

    protected final void consumeFrame(Frame frame) {
        frames.accept(frame);
    }
}
