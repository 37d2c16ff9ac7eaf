package dev.tailrace.postgres.schemas;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.postgres.catalog.Definitions;
import dev.tailrace.postgres.catalog.Pedigree;
import dev.tailrace.postgres.catalog.Refusals;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.catalog.Relations;
import dev.tailrace.postgres.catalog.ReplicaIdentity;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.log.Writers;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Evolution.Proof;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Does {@link LogHold#explain}, from the catalog as it is today, which may be any number of changes ahead of the log. */
public final class Explainer {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final PostgresConnection connection;
    private final Shape was;
    private final TableLayout shown;
    private final String lineage;

    public Explainer(PostgresConnection connection, Shape was, TableLayout shown, String lineage) {
        this.connection = connection;
        this.was = was;
        this.shown = shown;
        this.lineage = lineage;
    }

    public Evolution explain() throws SQLException {
        boolean visible =
                !lineage.isEmpty() || Writers.await(connection, Writers.altering(connection, shown), PATIENCE);
        try (CatalogView view = CatalogView.open(connection)) {
            TableName name = was.layout().name();
            Relation relation = Relations.in(view).named(List.of(name)).get(name);
            if (relation == null || !Long.toString(relation.oid()).equals(shown.id())) {
                return new Evolution.Detached(
                        TableFault.TABLE_REPLACED.fault("Table " + name + " was dropped or renamed."));
            }
            Optional<Refusal> unpublished = ReplicaIdentity.refusal(relation).or(() -> Refusals.logging(relation));
            if (unpublished.isPresent()) {
                return new Evolution.Detached(unpublished.get().fault(name));
            }
            return explain(view, Definitions.read(view, List.of(name)).get(0), visible);
        }
    }

    /** {@code visible} says that the catalog has all that the log has. A commit reaches the log first. */
    private Evolution explain(CatalogView view, TableDefinition latest, boolean visible) throws SQLException {
        Optional<Pedigree> known = Pedigree.parse(was.lineage(), was.layout());
        if (known.isEmpty() || !shown.columns().stream().allMatch(ColumnTypes::isKnown)) {
            return lost();
        }
        Era then = Era.of(was.layout(), known.get());
        Era today = Era.of(
                latest.layout(),
                Pedigree.parse(latest.lineage(), latest.layout()).orElseThrow());
        Storage storage = new Storage(
                view,
                then,
                today,
                Stream.concat(was.layout().columns().stream(), shown.columns().stream())
                        .toList());
        Seating seating = new Seating(then, today, storage::mayHaveHeld);
        // Were there two, rows that came in the old layout may have been meant for other columns than they were written
        // to.
        boolean sure =
                seating.of(was.layout().columns()).map(Seating.Found::isOnlyOne).orElse(true);

        Era now = today;
        TableDefinition definition = latest;
        if (!lineage.equals(latest.lineage()) || !shown.equals(latest.layout())) {
            Optional<Seating.Found> found = seating.of(shown.columns());
            if (found.isEmpty()) {
                return lost();
            }
            Sighted sighted = new Sighted(then, today, shown, found.get().places());
            now = sighted.era();
            definition = sighted.definition(now, latest);
            sure &= found.get().isOnlyOne();
        }
        Verdict verdict = new Verdict(then, now, today, storage);
        if (!sure) {
            verdict.weaken(
                    Proof.COLUMNS_ONLY,
                    "A column was dropped and another added, and the log does not say which of them each row has.");
        }
        if (!visible) {
            verdict.weaken(Proof.COLUMNS_ONLY, "The table is still being altered.");
        }
        return verdict.on(definition);
    }

    private Evolution lost() {
        return new Evolution.Detached(PipelineFault.SCHEMA_CHANGED.fault(
                "The log has columns for " + was.layout().name() + " that cannot be traced in the source's catalog."));
    }
}
