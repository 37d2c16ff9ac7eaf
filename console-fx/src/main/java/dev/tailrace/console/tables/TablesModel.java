package dev.tailrace.console.tables;

import dev.tailrace.api.Routes;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.RowsModel;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pipeline's tables in any state: as its agent reports them or, where it reports none, as its patterns match on the source. */
public final class TablesModel {
    final RowsModel<TableOnTarget> rows = new RowsModel<>(TableOnTarget::key, TableOnTarget::text);
    final Activity listing;

    private @Nullable PipelineStatus status;

    /** The spec whose patterns were last looked up. That takes a job on the agent, so it is done once for each. */
    private @Nullable PipelineSpec listed;

    public TablesModel(Link link) {
        listing = new Activity(link);
        listing.busy.subscribe((was, busy) -> {
            if (!busy) {
                show(status);
            }
        });
    }

    public void show(@Nullable PipelineStatus now) {
        status = now;
        if (now == null) {
            return;
        }
        List<TableOnTarget> reported = TableOnTarget.in(now)
                .sorted(Comparator.comparing(row -> !row.standing().needsOperator()))
                .toList();
        if (!reported.isEmpty()) {
            listed = null;
            listing.fault.set(null);
            rows.show(reported);
        } else if (!now.spec().equals(listed) && !listing.busy.get() && now.state() != PipelineState.ARCHIVED) {
            list(now.spec());
        }
    }

    private void list(PipelineSpec spec) {
        listed = spec;
        listing.call(
                client -> client.callFor(Routes.PLAN_PIPELINE, spec.name()).tables().stream()
                        .flatMap(table -> spec.targets().stream()
                                .map(target -> new TableOnTarget(target.connection(), table, null)))
                        .toList(),
                matching -> {
                    if (spec.equals(listed)) {
                        rows.show(matching);
                    }
                });
    }
}
