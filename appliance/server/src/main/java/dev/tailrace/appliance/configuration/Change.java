package dev.tailrace.appliance.configuration;

import dev.tailrace.api.Durations;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.ApplyResult.Difference;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.users.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a connection or a pipeline differs from the stored one. Settings are named by their keys in a pipeline file.
 *
 * @param relocating the settings among the differences that say where a load comes from or runs, or where a connection leads
 */
record Change<T>(T spec, boolean isNew, List<Difference> differences, List<String> relocating) {
    static final String AGENT = "agent";
    static final String SOURCE = "source.connection";
    static final String CAPTURE_AGENT = "source.agent";
    static final String TABLES = "tables";

    static final String REVERSE = "reverse.";
    static final String CONFLICTS = REVERSE + "conflicts";
    static final String PREFER = REVERSE + "prefer";

    private static final String MODE = "source.mode";
    private static final String TARGETS = "targets";
    private static final String PASSWORD_STORED = "(stored)";
    private static final String PASSWORD_NEW = "(new)";
    private static final String LOAD_WORKERS = "load-workers";
    private static final String LAG_GOAL = "lag-goal";
    private static final String COMPARE = "compare.";
    private static final String ADD_NEW_TABLES = "add-new-tables";

    private static final String BROKER = "source.broker";
    private static final String LOG_PATH = "source.log-path";

    static Change<ConnectionSpec> of(Optional<ConnectionSpec> stored, ConnectionSpec given, EngineDescriptor engine) {
        Secret before = stored.map(ConnectionSpec::password).orElse(null);
        Secret after = given.password() == null && given.secret() == null ? before : given.password();
        var spec = new ConnectionSpec(given.name(), given.engine(), given.fields(), given.secret(), after);

        List<Difference> differences = compare(stored.map(Change::settings).orElse(Map.of()), settings(spec));
        if (after != null && given.password() == null) {
            requireSameLogin(given.name(), differences, engine);
        }
        if (!Objects.equals(before, after)) {
            differences.add(new Difference(
                    "password", before == null ? null : PASSWORD_STORED, after == null ? null : PASSWORD_NEW));
        }
        Set<String> locating = new HashSet<>(Set.of("engine"));
        engine.fields().stream().filter(Field::locates).map(Field::key).forEach(locating::add);
        return new Change<>(
                spec,
                stored.isEmpty(),
                differences,
                differences.stream()
                        .map(Difference::setting)
                        .filter(locating::contains)
                        .toList());
    }

    static Change<PipelineSpec> of(Optional<PipelineSpec> stored, PipelineSpec spec) {
        List<Difference> differences = compare(stored.map(Change::settings).orElse(Map.of()), settings(spec));
        List<String> relocating = differences.stream()
                .map(Difference::setting)
                .filter(setting ->
                        List.of(AGENT, CAPTURE_AGENT, SOURCE, MODE).contains(setting) || setting.startsWith(REVERSE))
                .toList();
        return new Change<>(spec, stored.isEmpty(), differences, relocating);
    }

    /** Else whoever may edit a connection could have its password sent to a server of their own. */
    private static void requireSameLogin(String name, List<Difference> differences, EngineDescriptor engine) {
        // Where no field is a host, as with a list of servers or a URL, those that locate say where the password goes.
        boolean hostless = engine.fields().stream().noneMatch(field -> field.kind() == Field.Kind.HOST);
        List<String> changed = differences.stream()
                .map(Difference::setting)
                .filter(setting -> setting.equals("engine")
                        || engine.fields().stream()
                                .anyMatch(field -> field.key().equals(setting)
                                        && (field.bindsPassword() || (hostless && field.locates()))))
                .toList();
        if (!changed.isEmpty()) {
            throw UserFault.PASSWORD_NEEDED_AGAIN.exception("Connection " + name + " has a stored password, and its "
                    + String.join(" and ", changed) + " would change.");
        }
    }

    boolean changesAnything() {
        return !differences.isEmpty();
    }

    /** Whether the agent would do anything differently. A lag goal only says how lag is judged. */
    boolean concernsAgent() {
        return differences.stream().anyMatch(difference -> !difference.setting().equals(LAG_GOAL));
    }

    /** Whether the agent must start the pipeline again to take it up. */
    boolean needsNewCommand() {
        return differences.stream()
                .map(Difference::setting)
                .anyMatch(setting -> !setting.equals(LAG_GOAL) && !isTakenUpLive(setting));
    }

    boolean changes(String setting) {
        return differences.stream().anyMatch(difference -> difference.setting().equals(setting));
    }

    /** The settings among the differences that say which targets there are, and what each gets under what name. */
    List<String> retargeting() {
        return differences.stream()
                .map(Difference::setting)
                .filter(setting -> setting.startsWith(TARGETS) && !setting.contains("].values."))
                .toList();
    }

    /** The settings among the differences that two directions must agree on for as long as both run. */
    List<String> mirrored() {
        return differences.stream()
                .map(Difference::setting)
                .filter(setting -> List.of(SOURCE, TABLES).contains(setting)
                        || setting.startsWith(TARGETS)
                        || setting.startsWith(REVERSE))
                .toList();
    }

    boolean changesRules() {
        return retargeting().stream()
                .anyMatch(setting -> setting.contains("].rules[") || setting.endsWith("].name-case"));
    }

    private static boolean isTakenUpLive(String setting) {
        return setting.equals(TABLES) || setting.equals(ADD_NEW_TABLES) || setting.startsWith(COMPARE);
    }

    ApplyResult.Item item(ApplyResult.Kind kind, String name, Findings findings) {

        ApplyResult.Action action =
                changesAnything() || !findings.targetsOf(name).isEmpty()
                        ? ApplyResult.Action.UPDATED
                        : ApplyResult.Action.UNCHANGED;
        return new ApplyResult.Item(
                kind,
                name,
                isNew ? ApplyResult.Action.CREATED : action,
                differences,
                findings.tablesOf(name).orElse(null),
                findings.targetsOf(name),
                findings.problemsOf(name));
    }

    private static List<Difference> compare(Map<String, String> before, Map<String, String> after) {
        return Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .filter(setting -> !Objects.equals(before.get(setting), after.get(setting)))
                .map(setting -> new Difference(setting, brief(before.get(setting)), brief(after.get(setting))))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static @Nullable String brief(@Nullable String value) {
        return value != null && value.contains("\n") && value.contains("-----BEGIN ")
                ? "(certificate " + Tokens.hash(value).substring(0, 8) + ")"
                : value;
    }

    private static Map<String, String> settings(ConnectionSpec spec) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("engine", spec.engine());
        settings.putAll(spec.fields());
        putIfPresent(settings, "secret", spec.secret());
        return settings;
    }

    private static Map<String, String> settings(PipelineSpec spec) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put(AGENT, spec.agent());
        settings.put(SOURCE, spec.source().connection());
        putIfPresent(settings, CAPTURE_AGENT, spec.source().agent());
        putIfPresent(settings, MODE, spec.source().mode());
        putIfPresent(settings, BROKER, spec.source().broker());
        putIfPresent(settings, LOG_PATH, spec.source().logPath());
        // As JSON, because a pattern may hold a comma.
        settings.put(TABLES, Sql.json(spec.tables()));
        settings.put(TARGETS, Sql.json(spec.targetNames()));
        spec.targets().forEach(target -> putAll(settings, TARGETS + "[" + target.connection() + "].", target));
        putIfPresent(settings, LOAD_WORKERS, spec.loadWorkers());
        Integer lagGoal = spec.lagGoalSeconds();
        putIfPresent(settings, LAG_GOAL, lagGoal == null ? null : Durations.ofSeconds(lagGoal));
        spec.compareSettings().settings().forEach((key, value) -> putIfPresent(settings, COMPARE + key, value));
        putIfPresent(settings, ADD_NEW_TABLES, spec.addNewTables());
        Reverse reverse = spec.reverse();
        if (reverse != null) {
            settings.put(REVERSE + "of", reverse.of());
            putIfPresent(
                    settings,
                    CONFLICTS,
                    reverse.conflicts() == Reverse.Conflicts.LATEST_COMMIT ? "latest-commit" : null);
            putIfPresent(settings, PREFER, reverse.prefer());
        }
        return settings;
    }

    /** A target goes by its connection, so that one which moves up the list does not differ. */
    private static void putAll(Map<String, String> settings, String prefix, PipelineSpec.TargetSpec target) {
        putIfPresent(settings, prefix + "schema", target.schema());
        target.mappings().settings().forEach((key, word) -> settings.put(prefix + "values." + key, word));
        putIfPresent(
                settings,
                prefix + "name-case",
                target.nameCase() == null ? null : target.casing().word());
        for (int index = 0; index < target.allRules().size(); index++) {
            String rule = prefix + "rules[" + index + "].";
            target.allRules()
                    .get(index)
                    .settings()
                    .forEach((key, value) ->
                            settings.put(rule + key, value instanceof String text ? text : Sql.json(value)));
        }
    }

    private static void putIfPresent(Map<String, String> settings, String setting, @Nullable Object value) {
        if (value != null) {
            settings.put(setting, value.toString());
        }
    }
}
