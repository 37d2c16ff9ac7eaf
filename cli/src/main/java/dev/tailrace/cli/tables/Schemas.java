package dev.tailrace.cli.tables;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.terminal.Checklist;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Show each table's status, the changes that wait for a decision, and the history.",
            "Tables that are out of step come first. The history is the latest " + Schemas.LATEST
                    + " events, with times in UTC. With --table it is all that is kept, with the statements that ran."
        },
        footer = {
            "  tailrace pipeline schemas shop-to-reporting",
            "  tailrace pipeline schemas shop-to-reporting --table public.orders"
        })
public final class Schemas extends OnPipeline {
    static final int LATEST = 20;

    @Option(names = "--table", paramLabel = "TABLE", description = TableChoice.HELP + " May be a pattern.")
    private @Nullable String word;

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        Terminal terminal = context.terminal();
        SchemaList list = chosen(context.appliance().callFor(SchemaRoutes.LIST, name));
        if (output.json()) {
            terminal.json(list);
            return;
        }
        Table<SchemaList.Entry> tables = new Table<SchemaList.Entry>()
                .text("TABLE", SchemaList.Entry::table)
                .text("TARGET", SchemaList.Entry::target)
                .text(
                        "STATE",
                        entry -> entry.progress() == null
                                ? null
                                : entry.progress().state());
        output.list(terminal, list.tables(), tables, "Pipeline " + name + " holds no load, and so has no tables.");
        Troubles.lines(name, list.tables()).forEach(terminal::result);
        history(terminal, list.history());
    }

    private SchemaList chosen(SchemaList all) {
        if (word == null) {
            return all;
        }
        Set<TableName> tables = Set.copyOf(new TableChoice(name, all).matching(word));
        return new SchemaList(
                all.tables().stream()
                        .filter(entry -> tables.contains(entry.table()))
                        .toList(),
                all.history().stream()
                        .filter(event -> tables.contains(event.table()))
                        .toList());
    }

    private void history(Terminal terminal, List<SchemaEvent> all) {
        List<SchemaEvent> events = word == null ? all.stream().limit(LATEST).toList() : all;
        if (events.isEmpty()) {
            return;
        }
        List<String> lines = new Table<SchemaEvent>()
                .text("TIME", event -> event.at().truncatedTo(ChronoUnit.SECONDS))
                .text("TABLE", SchemaEvent::table)
                .text("TARGET", SchemaEvent::target)
                .text("EVENT", SchemaEvent::kind)
                .text("WHAT", SchemaEvent::summary)
                .lines(events);
        terminal.result("");
        terminal.result(lines.get(0));
        for (int i = 0; i < events.size(); i++) {
            terminal.result(lines.get(i + 1));
            if (word != null) {
                Checklist.statements(events.get(i).statements(), "    ").forEach(terminal::result);
            }
        }
    }
}
