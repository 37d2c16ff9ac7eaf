package dev.tailrace.api.pipelines;

import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.rules.NameCase;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline copies, from where and to where.
 *
 * @param tables {@code schema.table} patterns, in which {@code *} stands for any run of characters; one that begins with
 *     {@code !} leaves tables out
 * @param loadWorkers from 1 to {@link #MAX_LOAD_WORKERS}; the agent chooses when absent
 * @param lagGoalSeconds the lag that its users accept, from 1 to {@link #MAX_LAG_GOAL_SECONDS}; it changes nothing that the agent does
 * @param compare absent when all of it is the default
 * @param addNewTables whether a table that comes to match a pattern is created on the targets and loaded, without being asked for
 * @param reverse present when it is the way back of another pipeline
 */
public record PipelineSpec(
        String name,
        String agent,
        SourceSpec source,
        List<String> tables,
        List<TargetSpec> targets,
        @Nullable Integer loadWorkers,
        @Nullable Integer lagGoalSeconds,
        @Nullable CompareSettings compare,
        @Nullable Boolean addNewTables,
        @Nullable Reverse reverse) {
    public static final int MAX_LOAD_WORKERS = 64;
    public static final int DEFAULT_LAG_GOAL_SECONDS = 10;
    public static final int MAX_LAG_GOAL_SECONDS = 86_400;

    /** Each default has one spelling, so that specs that mean the same are equal. */
    public PipelineSpec {
        compare = CompareSettings.DEFAULT.equals(compare) ? null : compare;
        addNewTables = Boolean.TRUE.equals(addNewTables) ? true : null;
    }

    public PipelineSpec(
            String name,
            String agent,
            SourceSpec source,
            List<String> tables,
            List<TargetSpec> targets,
            @Nullable Integer loadWorkers,
            @Nullable Integer lagGoalSeconds) {
        this(name, agent, source, tables, targets, loadWorkers, lagGoalSeconds, null, null, null);
    }

    /** The settings that are in force, given or not. */
    public CompareSettings compareSettings() {
        return compare == null ? CompareSettings.DEFAULT : compare;
    }

    /** The same on another agent. */
    public PipelineSpec on(String otherAgent) {
        return new PipelineSpec(
                name, otherAgent, source, tables, targets, loadWorkers, lagGoalSeconds, compare, addNewTables, reverse);
    }

    /** The same with another source. */
    public PipelineSpec withSource(SourceSpec next) {
        return new PipelineSpec(
                name, agent, next, tables, targets, loadWorkers, lagGoalSeconds, compare, addNewTables, reverse);
    }

    /** The same as the way back of another pipeline, or of none. */
    public PipelineSpec withReverse(@Nullable Reverse next) {
        return new PipelineSpec(
                name, agent, source, tables, targets, loadWorkers, lagGoalSeconds, compare, addNewTables, next);
    }

    /** The agent that reads the source. */
    public String captureAgent() {
        return source.agent() == null ? agent : source.agent();
    }

    /** The same with other patterns. */
    public PipelineSpec withTables(List<String> patterns) {
        return new PipelineSpec(
                name, agent, source, patterns, targets, loadWorkers, lagGoalSeconds, compare, addNewTables, reverse);
    }

    /** The same with other targets. */
    public PipelineSpec withTargets(List<TargetSpec> next) {
        return new PipelineSpec(
                name, agent, source, tables, next, loadWorkers, lagGoalSeconds, compare, addNewTables, reverse);
    }

    /** The same with other settings for compares. */
    public PipelineSpec withCompare(CompareSettings next) {
        return new PipelineSpec(
                name, agent, source, tables, targets, loadWorkers, lagGoalSeconds, next, addNewTables, reverse);
    }

    /** The same with only those of its targets whose connections are among these. */
    public PipelineSpec narrowedTo(List<String> connections) {
        return withTargets(targets.stream()
                .filter(target -> connections.contains(target.connection()))
                .toList());
    }

    /** The targets' connections, in their order. */
    public List<String> targetNames() {
        return targets.stream().map(TargetSpec::connection).toList();
    }

    /** The goal that is in force, given or not. */
    public long lagGoalMillis() {
        return 1000L * (lagGoalSeconds == null ? DEFAULT_LAG_GOAL_SECONDS : lagGoalSeconds);
    }

    /**
     * Where changes come from.
     *
     * @param mode the engine's default when absent
     * @param broker for a mode that reads log files, the broker that serves them; found by the source's host when absent
     * @param logPath the log's folder as the broker sees it; the server says when absent
     * @param agent the one that reads the source, and relays it to the pipeline's own; absent when that does both
     */
    public record SourceSpec(
            String connection,
            @Nullable String mode,
            @Nullable String broker,
            @Nullable String logPath,
            @Nullable String agent) {
        public SourceSpec(String connection, @Nullable String mode, @Nullable String broker, @Nullable String logPath) {
            this(connection, mode, broker, logPath, null);
        }

        /** The same, read by another agent or, for null, by the pipeline's own. */
        public SourceSpec on(@Nullable String captureAgent) {
            return new SourceSpec(connection, mode, broker, logPath, captureAgent);
        }

        public SourceSpec(String connection, @Nullable String mode) {
            this(connection, mode, null, null);
        }
    }

    /**
     * Where changes go.
     *
     * @param schema puts every table into this schema instead of its own
     * @param values absent when nothing is mapped
     * @param nameCase absent when names keep theirs
     * @param rules absent when there are none
     */
    public record TargetSpec(
            String connection,
            @Nullable String schema,
            @Nullable ValueMappings values,
            @Nullable NameCase nameCase,
            @Nullable List<TableRule> rules) {

        public TargetSpec {
            values = ValueMappings.NONE.equals(values) ? null : values;
            nameCase = nameCase == NameCase.KEEP ? null : nameCase;
            rules = rules == null || rules.isEmpty() ? null : rules;
        }

        public TargetSpec(String connection, @Nullable String schema, @Nullable ValueMappings values) {
            this(connection, schema, values, null, null);
        }

        public TargetSpec(String connection, @Nullable String schema) {
            this(connection, schema, null);
        }

        /** The case that is in force, given or not. */
        public NameCase casing() {
            return nameCase == null ? NameCase.KEEP : nameCase;
        }

        public List<TableRule> allRules() {
            return rules == null ? List.of() : rules;
        }

        /** Those that match a table, in their order. */
        public List<TableRule> rulesFor(TableName table) {
            return allRules().stream()
                    .filter(rule -> new TablePattern(rule.table()).matches(table))
                    .toList();
        }

        public TargetSpec withRules(@Nullable NameCase nextCase, List<TableRule> next) {
            return new TargetSpec(connection, schema, values, nextCase, next);
        }

        /** The mappings that are in force, given or not. */
        public ValueMappings mappings() {
            return values == null ? ValueMappings.NONE : values;
        }
    }
}
