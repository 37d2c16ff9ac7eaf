package dev.tailrace.console.compares;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.compares.Difference;
import dev.tailrace.api.compares.DifferenceList;
import dev.tailrace.api.compares.DifferencesRequest;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.TickModel;
import dev.tailrace.console.tables.TableOnTarget;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** The keys that differ in one table, a page at a time. They are rows' data: asked for only on request, and held nowhere but here. */
final class KeysModel {
    static final int PAGE = 200;

    /**
     * Some keys, and their place among all.
     *
     * @param starts the offset of each page so far, this one's last. A page ends early where keys are long
     */
    record Page(TableOnTarget.Key table, List<Integer> starts, DifferenceList list) {
        int offset() {
            return starts.get(starts.size() - 1);
        }

        int end() {
            return offset() + list.differences().size();
        }

        boolean hasPrevious() {
            return starts.size() > 1;
        }

        boolean hasNext() {
            return !list.differences().isEmpty() && end() < list.total();
        }

        String place() {
            return list.differences().isEmpty()
                    ? ""
                    : Figures.count(offset() + 1L) + "–" + Figures.count(end()) + " of " + Figures.count(list.total());
        }
    }

    /** Null until keys are asked for. */
    final ObjectProperty<Page> page = new SimpleObjectProperty<>();

    final RowsModel<Difference> rows = new RowsModel<>(Difference::key, Difference::key);

    /** On any page. */
    final TickModel<String> chosen = new TickModel<>();

    final BooleanProperty asking = new SimpleBooleanProperty();
    final ObjectProperty<Fault> fault = new SimpleObjectProperty<>();

    private final Link link;
    private final String pipeline;

    /** Only the latest question's answer is shown. */
    private int questions;

    KeysModel(Link link, String pipeline) {
        this.link = link;
        this.pipeline = pipeline;
        page.subscribe(now -> rows.show(now == null ? null : now.list().differences()));
    }

    void open(TableOnTarget.Key table) {
        ask(table, List.of(0));
    }

    void next() {
        Page now = page.get();
        ask(
                now.table(),
                Stream.concat(now.starts().stream(), Stream.of(now.end())).toList());
    }

    void previous() {
        Page now = page.get();
        ask(now.table(), now.starts().subList(0, now.starts().size() - 1));
    }

    /** A repair takes keys off the list, which moves every later page. */
    void reload() {
        if (page.get() != null) {
            chosen.clear();
            open(page.get().table());
        }
    }

    void forget() {
        questions++;
        asking.set(false);
        fault.set(null);
        chosen.clear();
        page.set(null);
    }

    RepairRequest repairOfChosen() {
        TableOnTarget.Key table = page.get().table();
        return new RepairRequest(table.target(), table.table(), List.copyOf(chosen.ticked.get()));
    }

    private void ask(TableOnTarget.Key table, List<Integer> starts) {
        int question = ++questions;
        asking.set(true);
        DifferencesRequest request =
                new DifferencesRequest(table.target(), table.table(), starts.get(starts.size() - 1), PAGE);
        link.call(
                client -> client.call(CompareRoutes.DIFFERENCES, pipeline, request),
                list -> answer(question, new Page(table, starts, list), null),
                cause -> answer(question, page.get(), cause));
    }

    private void answer(int question, @Nullable Page shown, @Nullable Fault cause) {
        if (question == questions) {
            asking.set(false);
            fault.set(cause);
            page.set(shown);
        }
    }
}
