package dev.tailrace.console.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.audit.AuditPage;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.console.link.ScriptedAppliance;
import java.time.Instant;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AuditModelTest {
    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private long newest = 450;

    @Test
    void olderPagesStayWhileNewEntriesComeAndNoGapIsShown() {
        appliance.on(UserRoutes.SEARCH_AUDIT, this::page);
        AuditModel model = new AuditModel(appliance.link());
        model.refresh();
        model.older();
        newest = 452;
        model.refresh();
        assertThat(model.rows.shown())
                .extracting(AuditEntry::id)
                .hasSize(402)
                .startsWith(452L)
                .endsWith(51L);

        model.older();
        model.refresh();
        assertThat(model.more.get()).isFalse();

        newest = 1000;
        model.refresh();
        assertThat(model.rows.shown()).extracting(AuditEntry::id).hasSize(200).endsWith(801L);
        assertThat(model.more.get()).isTrue();
    }

    private AuditPage page(AuditQuery query) {
        long first = query.before() == null ? newest : query.before() - 1;
        return new AuditPage(
                LongStream.iterate(first, id -> id > 0, id -> id - 1)
                        .limit(query.limit())
                        .mapToObj(id ->
                                new AuditEntry(id, Instant.EPOCH, "a", null, "", "apply", "", "", AuditEntry.DONE))
                        .toList(),
                first > query.limit());
    }
}
