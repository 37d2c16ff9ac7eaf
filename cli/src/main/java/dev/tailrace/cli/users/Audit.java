package dev.tailrace.cli.users;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.audit.AuditPage;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.command.Timeout;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.client.ApplianceClient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Show who did what, newest first.",
        footer = {"  tailrace audit --search shop-to-reporting", "  tailrace audit --since 30d --limit 100000 -o json"})
public final class Audit extends Subcommand {
    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Only entries that hold this, such as a user, a pipeline or an action.")
    private @Nullable String text;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Timeout.Time.class,
            description = "Only this far back, such as 12h or 30d.")
    private @Nullable Duration since;

    @Option(names = "--limit", paramLabel = "N", description = "At most so many. By default, 100.")
    private int limit = 100;

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        if (limit < 1) {
            throw ClientFault.WRONG_USAGE.exception("--limit cannot be " + limit + ".", "Give 1 or more.");
        }
        ApplianceClient appliance = context.appliance();
        Instant from = since == null ? null : Instant.now().minus(since);
        List<AuditEntry> entries = new ArrayList<>();
        AuditPage page;
        do {
            Long before =
                    entries.isEmpty() ? null : entries.get(entries.size() - 1).id();
            page = appliance.call(
                    UserRoutes.SEARCH_AUDIT,
                    new AuditQuery(text, from, before, Math.min(AuditQuery.MOST, limit - entries.size())));
            entries.addAll(page.entries());
        } while (page.more() && entries.size() < limit);
        Table<AuditEntry> table = new Table<AuditEntry>()
                .text("TIME", entry -> entry.at().truncatedTo(ChronoUnit.SECONDS))
                .text("WHO", entry -> entry.user() + (entry.token() == null ? "" : " (token " + entry.token() + ")"))
                .text("FROM", AuditEntry::address)
                .text("ACTION", AuditEntry::action)
                .text("SUBJECT", AuditEntry::subject)
                .text("OUTCOME", AuditEntry::outcome)
                .text("DETAIL", AuditEntry::detail);
        output.list(context.terminal(), entries, table, "No entry matches.");
        if (page.more()) {
            context.terminal().note("There are older entries. Raise --limit to see them.");
        }
    }
}
