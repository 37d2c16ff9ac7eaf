package dev.tailrace.client.files;

import dev.tailrace.api.Durations;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.rules.TableRule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** Writes what {@link PipelineFile} reads back the same. It never writes a password. */
public final class PipelineFileWriter {
    /** How a file, and a command, spell {@link Reverse.Conflicts#LATEST_COMMIT}. */
    public static final String LATEST_COMMIT = "latest-commit";

    private static final Pattern WORD = Pattern.compile("\\w[\\w.:/-]*");
    private static final Pattern NUMBER = Pattern.compile("[1-9]\\d{0,8}");

    private PipelineFileWriter() {}

    public static String yaml(Configuration configuration) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setIndicatorIndent(2);
        options.setIndentWithIndicator(true);
        options.setSplitLines(false);
        Representer quoting = new Representer(options) {
            {
                representers.put(String.class, text -> representScalar(Tag.STR, (String) text, style((String) text)));
            }
        };
        return new Yaml(quoting, options).dump(tree(configuration));
    }

    // The emitter quotes a word that YAML would take for a number, a truth value or null.
    private static ScalarStyle style(String text) {
        if (WORD.matcher(text).matches()) {
            return ScalarStyle.PLAIN;
        }
        return text.contains("\n") && !text.contains("\r") ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
    }

    /** The file as maps and lists, to be written as JSON. */
    public static Map<String, Object> tree(Configuration configuration) {
        return new Keys()
                .with(
                        "connections",
                        configuration.connections().isEmpty()
                                ? null
                                : configuration.connections().stream()
                                        .map(PipelineFileWriter::connection)
                                        .toList())
                .with(
                        "pipelines",
                        configuration.pipelines().stream()
                                .map(PipelineFileWriter::pipeline)
                                .toList())
                .map;
    }

    private static Map<String, Object> connection(ConnectionSpec connection) {
        Keys keys = new Keys().with("name", connection.name()).with("engine", connection.engine());
        connection
                .fields()
                .forEach((key, text) -> keys.with(key, NUMBER.matcher(text).matches() ? Integer.valueOf(text) : text));
        return keys.with("secret", connection.secret()).map;
    }

    private static Map<String, Object> pipeline(PipelineSpec pipeline) {
        Integer lagGoal = pipeline.lagGoalSeconds();
        Reverse reverse = pipeline.reverse();
        Keys source = new Keys()
                .with("connection", pipeline.source().connection())
                .with("agent", pipeline.source().agent())
                .with("mode", pipeline.source().mode())
                .with("broker", pipeline.source().broker())
                .with("log-path", pipeline.source().logPath());
        return new Keys()
                .with("name", pipeline.name())
                .with("agent", pipeline.agent())
                .with("reverse", reverse == null ? null : reverse(reverse))
                .with("source", source.map)
                .with("tables", new ArrayList<>(pipeline.tables()))
                .with(
                        "targets",
                        pipeline.targets().stream()
                                .map(PipelineFileWriter::target)
                                .toList())
                .with("load-workers", pipeline.loadWorkers())
                .with("lag-goal", lagGoal == null ? null : Durations.ofSeconds(lagGoal))
                .with(
                        "compare",
                        pipeline.compare() == null
                                ? null
                                : pipeline.compareSettings().settings())
                .with("add-new-tables", pipeline.addNewTables())
                .map;
    }

    private static Map<String, Object> reverse(Reverse reverse) {
        return new Keys()
                .with("of", reverse.of())
                .with("conflicts", reverse.conflicts() == Reverse.Conflicts.LATEST_COMMIT ? LATEST_COMMIT : null)
                .with("prefer", reverse.prefer())
                .map;
    }

    private static Map<String, Object> target(PipelineSpec.TargetSpec target) {
        return new Keys()
                .with("connection", target.connection())
                .with("schema", target.schema())
                .with(
                        "values",
                        target.values() == null ? null : target.mappings().settings())
                .with(
                        "name-case",
                        target.nameCase() == null ? null : target.casing().word())
                .with(
                        "rules",
                        target.rules() == null
                                ? null
                                : target.allRules().stream()
                                        .map(TableRule::settings)
                                        .toList())
                .map;
    }

    private static final class Keys {
        final Map<String, Object> map = new LinkedHashMap<>();

        Keys with(String key, @Nullable Object value) {
            if (value != null) {
                map.put(key, value);
            }
            return this;
        }
    }
}
