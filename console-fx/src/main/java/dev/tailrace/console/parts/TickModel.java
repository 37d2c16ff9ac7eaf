package dev.tailrace.console.parts;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Which of many things are ticked. The set is replaced as a whole, so that ticking 10,000 is one change. */
public final class TickModel<K> {
    public final ObjectProperty<Set<K>> ticked = new SimpleObjectProperty<>(Set.of());

    public void tick(Collection<K> keys, boolean wanted) {
        Set<K> now = new HashSet<>(ticked.get());
        keys.forEach(wanted ? now::add : now::remove);
        ticked.set(now);
    }

    /** Ticks them all, unless all are ticked. */
    public void toggle(Collection<K> keys) {
        tick(keys, !ticked.get().containsAll(keys));
    }

    public void clear() {
        ticked.set(Set.of());
    }
}
