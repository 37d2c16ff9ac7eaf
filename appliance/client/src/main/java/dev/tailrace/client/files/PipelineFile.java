package dev.tailrace.client.files;

import dev.tailrace.api.Durations;
import dev.tailrace.api.InputLimits;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.rules.NameCase;
import dev.tailrace.api.rules.RuleReview;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a pipeline file, in YAML or JSON. What can be read in one way only is accepted however it was saved. Anything
 * else is a fault with file, line and cause, which never quotes a password.
 */
public final class PipelineFile {
    private static final String SPLIT = "Split the file.";
    private static final Pattern JSON_START = Pattern.compile("\\s*(/[/*]|\\{\\s*[\"/])");

    private final String origin;
    private final ConnectionReader connectionReader;
    private final List<ConnectionSpec> connections = new ArrayList<>();
    private final List<PipelineSpec> pipelines = new ArrayList<>();
    private final Map<String, Integer> firstLines = new HashMap<>();

    private final Map<Place, Integer> ruleLines = new HashMap<>();

    /** A target, one of its rules, or a setting of that, as a {@link RuleReview.Problem} names them. */
    private record Place(
            String pipeline, String target, @Nullable Integer rule, String key) {}

    private PipelineFile(String origin, ConnectionReader connectionReader) {
        this.origin = origin;
        this.connectionReader = connectionReader;
    }

    public static Configuration read(Path file, List<EngineDescriptor> engines) {
        return open(file, engines).configuration();
    }

    public static Configuration read(InputStream in, String origin, Path folder, List<EngineDescriptor> engines) {
        return open(in, origin, folder, engines).configuration();
    }

    /** Reads a file, and keeps where its rules stand. */
    public static PipelineFile open(Path file, List<EngineDescriptor> engines) {
        try (InputStream in = Files.newInputStream(file)) {
            return open(in, file.toString(), file.resolveSibling(""), engines);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /**
     * Reads a file that has no path.
     *
     * @param origin names it in a fault
     * @param folder where the relative paths in it start
     */
    public static PipelineFile open(InputStream in, String origin, Path folder, List<EngineDescriptor> engines) {
        try {
            byte[] bytes = in.readNBytes(InputLimits.FILE_BYTES + 1);
            if (bytes.length > InputLimits.FILE_BYTES) {
                throw ClientFault.PIPELINE_FILE_INVALID.exception(
                        origin + " is larger than " + (InputLimits.FILE_BYTES >> 20) + " MiB.",
                        "Check that it is the right file.");
            }
            var file = new PipelineFile(origin, new ConnectionReader(engines, folder));
            file.take(parse(SavedText.decode(bytes)));
            return file;
        } catch (IOException e) {
            throw unreadable(origin, e);
        } catch (Mistake mistake) {
            throw mistake.in(origin, ClientFault.PIPELINE_FILE_INVALID);
        }
    }

    public Configuration configuration() {
        return new Configuration(List.copyOf(connections), List.copyOf(pipelines));
    }

    /** As in "shop.yaml, line 12": that of the problem's setting, or else of the nearest thing around it. */
    public String placeOf(String pipeline, RuleReview.Problem problem) {
        return Stream.concat(
                        Stream.of(problem.key(), problem.key().split("\\.", 2)[0], "")
                                .map(key -> new Place(pipeline, problem.target(), problem.rule(), key)),
                        Stream.of(new Place(pipeline, problem.target(), null, "")))
                .flatMap(place -> Stream.ofNullable(ruleLines.get(place)))
                .findFirst()
                .map(line -> origin + ", line " + line)
                .orElse(origin);
    }

    private static FaultException unreadable(String origin, IOException e) {
        return ClientFault.FILE_UNUSABLE.exception(origin + " cannot be read: " + PrivateFiles.reason(e) + ".");
    }

    // Broken JSON is never tried as YAML, which would take a stray quote for part of a value.
    private static List<Value> parse(String text) {
        return JSON_START.matcher(text).lookingAt() ? JsonValues.parse(text) : YamlValues.parse(text);
    }

    private void take(List<Value> documents) {
        for (Value document : documents) {
            if (document instanceof Value.Absent) {
                continue;
            }
            Section top = new Section("the file", document, "\"connections:\" and \"pipelines:\", each with a list")
                    .allowing(List.of("connections", "pipelines"));
            for (Value value : top.optional("connections").map(Section::items).orElse(List.of())) {
                ConnectionSpec connection = connectionReader.read(value);
                once("connection \"" + connection.name() + "\"", value);
                connections.add(connection);
                atMost(InputLimits.CONNECTIONS, connections.size(), "connections", value, SPLIT);
            }
            for (Value value : top.optional("pipelines").map(Section::items).orElse(List.of())) {
                PipelineSpec pipeline = pipeline(value);
                once("pipeline \"" + pipeline.name() + "\"", value);
                pipelines.add(pipeline);
                atMost(InputLimits.PIPELINES, pipelines.size(), "pipelines", value, SPLIT);
            }
        }
        if (connections.isEmpty() && pipelines.isEmpty()) {
            throw new Mistake(1, "there is no connection and no pipeline", "Check that it is the right file.");
        }
    }

    private void once(String what, Value value) {
        Integer first = firstLines.put(what, value.line());
        if (first != null) {
            throw new Mistake(value.line(), what + " is given twice, first on line " + first, "Rename or remove one.");
        }
    }

    private static void atMost(int limit, int count, String what, Value value, String remedy) {
        if (count > limit) {
            throw new Mistake(value.line(), "there are more than " + limit + " " + what, remedy);
        }
    }

    private static List<Value> entries(Section pipeline, String key, int limit, String remedy) {
        List<Value> entries = pipeline.atLeastOne(key);
        atMost(limit, entries.size(), key + " in one pipeline", pipeline.required(key), remedy);
        return entries;
    }

    private PipelineSpec pipeline(Value value) {
        Section pipeline = new Section("a pipeline", value, "\"- name: shop\", with its other keys beneath")
                .allowing(List.of(
                        "name",
                        "agent",
                        "source",
                        "tables",
                        "targets",
                        "load-workers",
                        "lag-goal",
                        "compare",
                        "add-new-tables",
                        "reverse"));
        Section source = new Section("a source", pipeline.required("source"), "\"source: {connection: NAME}\"")
                .allowing(List.of("connection", "mode", "broker", "log-path", "agent"));
        var spec = new PipelineSpec(
                pipeline.text("name"),
                pipeline.text("agent"),
                new PipelineSpec.SourceSpec(
                        source.text("connection"),
                        source.optionalText("mode"),
                        source.optionalText("broker"),
                        source.optionalText("log-path"),
                        source.optionalText("agent")),
                tables(pipeline),
                entries(pipeline, "targets", InputLimits.TARGETS, "Spread them over several pipelines.").stream()
                        .map(target -> target(pipeline.text("name"), target))
                        .toList(),
                pipeline.optional("load-workers")
                        .map(workers -> Section.number("load-workers", workers, PipelineSpec.MAX_LOAD_WORKERS))
                        .orElse(null),
                pipeline.optional("lag-goal").map(PipelineFile::lagGoalSeconds).orElse(null),
                pipeline.optional("compare").map(CompareReader::read).orElse(null),
                pipeline.optional("add-new-tables")
                        .map(adds -> Section.truth("add-new-tables", adds))
                        .orElse(null),
                null);
        return spec.withReverse(pipeline.optional("reverse")
                .map(reverse -> ReverseReader.read(reverse, spec))
                .orElse(null));
    }

    private static int lagGoalSeconds(Value value) {
        return Durations.parse(Section.text("lag-goal", value).strip())
                .filter(goal -> goal.toMillisPart() == 0)
                .map(Duration::toSeconds)
                .filter(seconds -> seconds >= 1 && seconds <= PipelineSpec.MAX_LAG_GOAL_SECONDS)
                .map(Math::toIntExact)
                .orElseThrow(() -> new Mistake(
                        value.line(),
                        "\"lag-goal\" is not a time in whole seconds from 1s to 24h",
                        "Write it as 30s, 5m or 1h30m."));
    }

    private static List<String> tables(Section pipeline) {
        if (pipeline.required("tables") instanceof Value.Scalar alone
                && alone.text().matches(".*[,; ].*")) {
            throw new Mistake(
                    alone.line(),
                    "\"tables\" may be one pattern or several",
                    "Write it as a list, such as [\"public.a\", \"public.b\"].");
        }
        return entries(pipeline, "tables", InputLimits.TABLE_PATTERNS, "Let a pattern with * stand for many.").stream()
                .map(pattern -> Section.text("tables", pattern))
                .toList();
    }

    private PipelineSpec.TargetSpec target(String pipeline, Value value) {
        Section target = new Section("a target", value, "\"- connection: NAME\"")
                .allowing(List.of("connection", "schema", "values", "name-case", "rules"));
        String connection = target.text("connection");
        ruleLines.put(new Place(pipeline, connection, null, ""), target.line());
        List<TableRule> rules = new ArrayList<>();
        for (Value entry : target.optional("rules").map(Section::items).orElse(List.of())) {
            RuleReader.Read read = RuleReader.read(entry);
            read.lines()
                    .forEach((key, line) -> ruleLines.put(new Place(pipeline, connection, rules.size(), key), line));
            rules.add(read.rule());
            atMost(
                    InputLimits.RULES,
                    rules.size(),
                    "rules for one target",
                    entry,
                    "Let a pattern with * stand for many tables.");
        }
        return new PipelineSpec.TargetSpec(
                connection,
                target.optionalText("schema"),
                target.optional("values").map(MappingsReader::read).orElse(null),
                target.optional("name-case").map(PipelineFile::nameCase).orElse(null),
                rules);
    }

    private static NameCase nameCase(Value value) {
        List<String> words = Stream.of(NameCase.values()).map(NameCase::word).toList();
        return NameCase.valueOf(Section.choice("name-case", value, words).toUpperCase(Locale.ROOT));
    }
}
