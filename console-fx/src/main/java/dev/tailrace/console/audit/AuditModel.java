package dev.tailrace.console.audit;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.audit.AuditPage;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.Tone;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The entries that match a search, as far back as the user has asked. The appliance does the searching. */
final class AuditModel {
    private static final int PAGE = 200;

    final StringProperty search = new SimpleStringProperty("");
    final RowsModel<AuditEntry> rows = new RowsModel<>(AuditEntry::id, entry -> "");
    final BooleanProperty more = new SimpleBooleanProperty();
    final ObjectProperty<Fault> fault = new SimpleObjectProperty<>();

    private final Link link;
    private final NavigableMap<Long, AuditEntry> newestFirst = new TreeMap<>(Comparator.reverseOrder());
    private String shownFor = "";
    private boolean asking;

    AuditModel(Link link) {
        this.link = link;
        search.subscribe((was, now) -> refresh());
    }

    void refresh() {
        ask(null);
    }

    void older() {
        if (!newestFirst.isEmpty()) {
            ask(newestFirst.lastKey());
        }
    }

    private void ask(@Nullable Long before) {
        if (asking && before == null) {
            return;
        }
        asking = true;
        String text = search.get();
        link.call(
                client -> client.call(UserRoutes.SEARCH_AUDIT, new AuditQuery(text, null, before, PAGE)),
                page -> {
                    asking = false;
                    fault.set(null);
                    if (text.equals(search.get())) {
                        take(text, page, before == null);
                    } else {
                        refresh();
                    }
                },
                cause -> {
                    asking = false;
                    fault.set(cause);
                });
    }

    private void take(String text, AuditPage page, boolean newest) {
        // A page that does not reach what is shown would leave a gap.
        boolean joins =
                text.equals(shownFor) && page.entries().stream().anyMatch(entry -> newestFirst.containsKey(entry.id()));
        if (newest && !joins) {
            newestFirst.clear();
        }
        if (!newest || !joins) {
            more.set(page.more());
        }
        shownFor = text;
        page.entries().forEach(entry -> newestFirst.put(entry.id(), entry));
        rows.show(List.copyOf(newestFirst.values()));
    }

    /** A route's id or a command's name, as words. */
    static String action(AuditEntry entry) {
        String words = entry.action().replaceAll("(?=[A-Z])|-", " ").toLowerCase(Locale.ROOT);
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    static String who(AuditEntry entry) {
        return entry.user() + (entry.token() == null ? "" : " (token " + entry.token() + ")");
    }

    static String outcome(AuditEntry entry) {
        return entry.outcome().equals(AuditEntry.DONE)
                ? "Done"
                : entry.outcome().equals(AuditEntry.UNFINISHED) ? "Unfinished" : "Not done";
    }

    static Tone tone(AuditEntry entry) {
        return entry.outcome().equals(AuditEntry.DONE)
                ? Tone.SUCCESS
                : entry.outcome().equals(AuditEntry.UNFINISHED) ? Tone.NEUTRAL : Tone.DANGER;
    }
}
