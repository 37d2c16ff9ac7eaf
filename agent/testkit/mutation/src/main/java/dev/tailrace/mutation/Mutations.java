package dev.tailrace.mutation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.FaultException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Feeds a parser damaged copies of valid samples. Each must be accepted or end in a {@link FaultException}, in bounded
 * memory and time.
 *
 * <pre>Mutations.ofText("1h30m", "500ms").feed(Durations::parse);</pre>
 *
 * {@code -Dtailrace.seed=N} picks other copies, and {@code -Dtailrace.mutations=N} says how many.
 */
public final class Mutations<T> {
    private final List<byte[]> samples;
    private final Function<byte[], T> form;
    private Class<? extends Exception> declared = FaultException.class;
    private int count = 2_000;
    private long fixedBytes = 4 << 20;
    private long seed = Long.getLong("tailrace.seed", 1);
    private Duration patience = Duration.ofSeconds(Long.getLong("tailrace.patienceSeconds", 90));

    private Mutations(List<byte[]> samples, Function<byte[], T> form) {
        this.samples = samples;
        this.form = form;
    }

    public static Mutations<byte[]> of(byte[]... samples) {
        return of(List.of(samples));
    }

    public static Mutations<byte[]> of(List<byte[]> samples) {
        return new Mutations<>(samples, byte[]::clone);
    }

    public static Mutations<String> ofText(String... samples) {
        return new Mutations<>(
                Stream.of(samples).map(sample -> sample.getBytes(UTF_8)).toList(), bytes -> new String(bytes, UTF_8));
    }

    /** Also accepts the parser's own exception. Another test must show that its caller makes a fault of it. */
    public Mutations<T> declaring(Class<? extends Exception> refusal) {
        declared = refusal;
        return this;
    }

    /** How many copies to try unless the command line says. */
    public Mutations<T> times(int copies) {
        count = copies;
        return this;
    }

    /** What one parse may allocate whatever the input's length, for a parser with a buffer or a limit of its own. */
    public Mutations<T> allocating(long bytes) {
        fixedBytes = bytes;
        return this;
    }

    Mutations<T> seed(long other) {
        seed = other;
        return this;
    }

    Mutations<T> patience(Duration limit) {
        patience = limit;
        return this;
    }

    /** Throws an {@link AssertionError} that names the seed, and shows one input for each way of failing. */
    public void feed(Parser<T> parser) {
        Trial trial = new Trial(bytes -> parser.parse(form.apply(bytes)), declared, fixedBytes);
        List<AssertionError> failures = trial.run(
                samples, new Mutator(samples, seed), Integer.getInteger("tailrace.mutations", count), patience);
        if (!failures.isEmpty()) {
            AssertionError all = new AssertionError("With -Dtailrace.seed=" + seed + ":\n"
                    + failures.stream().map(Throwable::getMessage).collect(joining("\n")));
            failures.forEach(all::addSuppressed);
            throw all;
        }
    }
}
