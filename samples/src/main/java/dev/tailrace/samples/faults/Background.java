package dev.tailrace.samples.faults;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Work on threads of its own, which mostly waits. */
final class Background {
    private Background() {}

    static CompletableFuture<Void> run(Runnable work) {
        return CompletableFuture.runAsync(work, Background::start);
    }

    static <T> CompletableFuture<T> supply(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Background::start);
    }

    /** Throws what the work threw, as it is. */
    static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    static <T> void forEach(List<T> items, Consumer<T> work) {
        items.stream().map(item -> run(() -> work.accept(item))).toList().forEach(Background::join);
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "fault-run");
        thread.setDaemon(true);
        thread.start();
    }
}
