package dev.tailrace.mysql.load;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lends sessions that see the same state, each to one thread at a time. */
final class Views implements AutoCloseable {
    private final List<ReadView> live;
    private final Deque<ReadView> free;
    private final boolean single;
    private boolean closed;

    Views(List<ReadView> views) {
        live = new CopyOnWriteArrayList<>(views);
        free = new ArrayDeque<>(views);
        single = views.size() == 1;
    }

    /** Whether it always lends the same session. */
    boolean isSingle() {
        return single;
    }

    /** A session whose work failed may be in the middle of a result, and is not lent again. */
    <T> T with(Function<ReadView, T> work) {
        ReadView view = take();
        T result;
        try {
            result = work.apply(view);
        } catch (FaultException e) {
            throw live.contains(view) ? e : gaveWay();
        }
        giveBack(view);
        return result;
    }

    void read(TableLayout table, String rest, RowLimit limit, Consumer<Row> sink) {
        with(view -> {
            view.read(table, rest, limit, sink);
            return view;
        });
    }

    /** Ends some sessions, in use or not. The rest go on. */
    void endThose(Predicate<ReadView> condition) {
        for (ReadView view : live) {
            if (condition.test(view)) {
                forget(view);
                view.close();
            }
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        live.forEach(ReadView::close);
    }

    private synchronized ReadView take() {
        try {
            while (free.isEmpty() && !live.isEmpty() && !closed) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        if (closed) {
            throw new CancellationException();
        }
        if (free.isEmpty()) {
            throw gaveWay();
        }
        return free.pop();
    }

    private synchronized void giveBack(ReadView view) {
        if (live.contains(view)) {
            free.push(view);
            notifyAll();
        }
    }

    private synchronized void forget(ReadView view) {
        live.remove(view);
        free.remove(view);
        notifyAll();
    }

    private static FaultException gaveWay() {
        return ConnectionFault.SERVER_BUSY.exception(
                "Reading gave way to a statement that needs a table to itself.",
                "Nothing: a load goes on from the ranges that it has copied, and a compare tries again.");
    }
}
