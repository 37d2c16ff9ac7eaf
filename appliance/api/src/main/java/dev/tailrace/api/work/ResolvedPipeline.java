package dev.tailrace.api.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Partner;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline with the connections that it names, passwords included and defaults filled in.
 *
 * @param id 16 lower-case hex digits, fixed for the pipeline's life; it names the slot
 * @param targets in the order of the spec's targets
 * @param broker present when the source's mode needs one
 * @param maskKey what hashes are keyed with; present when a rule asks for one
 * @param capturer for the apply agent of a relay, the fingerprint of the capture agent's key, which is empty while that agent is not
 *     approved. The source then has neither secret nor password, and there is no broker
 * @param partner present while both directions run, and in a plan for that
 */
public record ResolvedPipeline(
        String id,
        PipelineSpec spec,
        ConnectionSpec source,
        List<ConnectionSpec> targets,
        @Nullable BrokerLink broker,
        @Nullable Secret maskKey,
        @Nullable String capturer,
        @Nullable Partner partner) {
    public ResolvedPipeline(
            String id,
            PipelineSpec spec,
            ConnectionSpec source,
            List<ConnectionSpec> targets,
            @Nullable BrokerLink broker,
            @Nullable Secret maskKey) {
        this(id, spec, source, targets, broker, maskKey, null, null);
    }

    public ResolvedPipeline(
            String id,
            PipelineSpec spec,
            ConnectionSpec source,
            List<ConnectionSpec> targets,
            @Nullable BrokerLink broker) {
        this(id, spec, source, targets, broker, null);
    }

    public ResolvedPipeline(String id, PipelineSpec spec, ConnectionSpec source, List<ConnectionSpec> targets) {
        this(id, spec, source, targets, null);
    }

    /** What a target's ledger knows the pipeline by: its id, with the last four digits the target's own, so that two may share a database. */
    public String ledgerId(int target) {
        return id.substring(0, 12)
                + HexFormat.of().toHexDigits((short)
                        UUID.nameUUIDFromBytes(targets.get(target).name().getBytes(UTF_8))
                                .hashCode());
    }

    /** The same beside another partner, or none. */
    public ResolvedPipeline withPartner(@Nullable Partner next) {
        return new ResolvedPipeline(id, spec, source, targets, broker, maskKey, capturer, next);
    }

    /** The same with only those of its targets whose connections are among these. */
    public ResolvedPipeline narrowedTo(List<String> connections) {
        return new ResolvedPipeline(
                id,
                spec.narrowedTo(connections),
                source,
                targets.stream()
                        .filter(target -> connections.contains(target.name()))
                        .toList(),
                broker,
                maskKey,
                capturer,
                partner);
    }
}
