package dev.tailrace.appliance.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tailrace.api.InputLimits;
import dev.tailrace.api.Json;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.RequestFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.rules.TableRule;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns a body into its route's record, with no null where the record allows none. A refusal says where the body is
 * wrong and never quotes a value, which may be a password.
 */
public enum BodyReader {
    /** For people, whose misspelt member must not pass for an absent one. */
    EXACT,
    /** For agents, which may be of another release: skips unknown members, and takes an absent list for an empty one. */
    TOLERANT,
    /** For reports, where one part must not hide the rest: also drops each element or optional member that it cannot read, and
     * takes an absent object for an empty one. */
    SALVAGING;

    /** Bounds the tree, which a body of empty objects would make many times its size. A table in a report takes 15. */
    private static final int MAX_TOKENS = 4_000_000;

    private static final Map<Class<?>, Map<String, Integer>> MAX_ENTRIES = Map.of(
            Configuration.class,
            Map.of("connections", InputLimits.CONNECTIONS, "pipelines", InputLimits.PIPELINES),
            PipelineSpec.class,
            Map.of("tables", InputLimits.TABLE_PATTERNS, "targets", InputLimits.TARGETS),
            PipelineSpec.TargetSpec.class,
            Map.of("rules", InputLimits.RULES),
            TableRule.class,
            Stream.of("columns", "exclude", "mask", "derive", "renameColumns")
                    .collect(Collectors.toMap(member -> member, member -> InputLimits.RULE_COLUMNS)));

    private static final JsonMapper PARSER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(InputLimits.NESTING)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    static BodyReader of(Route<?, ?> route) {
        if (route.equals(Routes.REPORT)) {
            return SALVAGING;
        }
        boolean fromMember = route.access() == Route.Access.AGENT
                || route.access() == Route.Access.BROKER
                || route.request() == EnrolmentRequest.class;
        return fromMember ? TOLERANT : EXACT;
    }

    public <Q> Q read(byte[] body, Class<Q> type) {
        try {
            JsonNode tree = parse(body);
            conform(tree, Shape.of(type));
            return Json.MAPPER.treeToValue(tree, type);
        } catch (Misfit misfit) {
            throw misfit.refusal();
        } catch (JsonProcessingException e) {
            throw new Misfit("holds a value that its record does not take").refusal();
        }
    }

    private static JsonNode parse(byte[] body) {
        try (JsonParser parser = PARSER.createParser(body)) {
            try {
                JsonNode tree = PARSER.readTree(parser);
                return tree == null ? PARSER.createObjectNode() : tree;
            } catch (StreamConstraintsException e) {
                throw pastLimit(parser);
            }
        } catch (JsonProcessingException e) {
            JsonLocation at = Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA);
            throw new Misfit(
                    "is not JSON, or repeats a member, at line " + at.getLineNr() + ", column " + at.getColumnNr());
        } catch (IOException e) {
            throw new Misfit("is not UTF-8");
        }
    }

    private static Misfit pastLimit(JsonParser parser) {
        if (parser.currentTokenCount() > MAX_TOKENS) {
            return new Misfit(
                    ApplianceFault.REQUEST_TOO_LARGE, "holds more than " + MAX_TOKENS + " names, values and brackets");
        }
        return new Misfit(
                parser.getParsingContext().getNestingDepth() > InputLimits.NESTING
                        ? "nests deeper than " + InputLimits.NESTING + " levels"
                        : "holds an overlong name or value");
    }

    private void conform(JsonNode node, Shape shape) {
        if (shape instanceof Shape.Scalar scalar) {
            conformScalar(node, scalar);
        } else if (shape instanceof Shape.Choice choice) {
            if (!node.isTextual() || !choice.values().contains(node.asText())) {
                throw new Misfit("must be one of " + String.join(", ", choice.values()));
            }
        } else if (shape instanceof Shape.ListOf list) {
            expect(node.isArray(), "a list");
            conformElements((ArrayNode) node, list.element());
        } else if (shape instanceof Shape.MapOf map) {
            expect(node.isObject(), "an object");
            node.properties().forEach(entry -> conformMember(entry.getKey(), entry.getValue(), map.value()));
        } else if (shape instanceof Shape.Struct struct) {
            expect(node.isObject(), "an object");
            countEntries(node, struct.type());
            conformMembers((ObjectNode) node, struct.members());
        } else if (shape instanceof Shape.Union union) {
            var tags = new Shape.Choice(List.copyOf(union.variants().keySet()));
            conformMember(union.tag(), node.path(union.tag()), tags);
            Shape.Struct variant =
                    requireNonNull(union.variants().get(node.path(union.tag()).asText()));
            List<Shape.Member> members = new ArrayList<>(variant.members());
            members.add(new Shape.Member(union.tag(), tags, false));
            conformMembers((ObjectNode) node, members);
        }
    }

    private static void conformScalar(JsonNode node, Shape.Scalar scalar) {
        switch (scalar) {
            case TEXT, SECRET -> expect(node.isTextual(), "text in quotes");
            case INSTANT -> expect(node.isTextual() && isInstant(node.asText()), "a time in ISO 8601");
            case BOOLEAN -> expect(node.isBoolean(), "true or false");
            case INT -> expect(node.isIntegralNumber() && node.canConvertToInt(), "a whole number of 32 bits");
            case LONG -> expect(node.isIntegralNumber() && node.canConvertToLong(), "a whole number of 64 bits");
            case DOUBLE -> expect(node.isNumber() && Double.isFinite(node.doubleValue()), "a number");
            case ANY_OBJECT -> expect(node.isObject(), "an object");
        }
    }

    private static void countEntries(JsonNode object, Class<?> type) {
        MAX_ENTRIES.getOrDefault(type, Map.of()).forEach((member, most) -> {
            int count = object.path(member).size();
            if (count > most) {
                throw new Misfit(RequestFault.TOO_MANY_ENTRIES, "has " + count + " entries, and the limit is " + most)
                        .inMember(member);
            }
        });
    }

    private void conformElements(ArrayNode array, Shape shape) {
        List<JsonNode> kept = new ArrayList<>();
        for (int i = 0; i < array.size(); i++) {
            try {
                conform(array.get(i), shape);
                kept.add(array.get(i));
            } catch (Misfit misfit) {
                if (this != SALVAGING) {
                    throw misfit.inElement(i);
                }
            }
        }
        array.removeAll().addAll(kept);
    }

    private void conformMembers(ObjectNode object, List<Shape.Member> members) {
        if (this == EXACT) {
            List<String> known = members.stream().map(Shape.Member::name).toList();
            for (Map.Entry<String, JsonNode> entry : object.properties()) {
                if (!known.contains(entry.getKey())) {
                    String expected = known.isEmpty() ? "none is expected" : "known are " + String.join(", ", known);
                    throw new Misfit("is an unknown member; " + expected).inMember(entry.getKey());
                }
            }
        }
        for (Shape.Member member : members) {
            if (object.hasNonNull(member.name())) {
                conformOrDrop(object, member);
            } else if (!member.optional()) {
                supply(object, member);
            }
        }
    }

    /** An agent of an earlier release lacks the members that were added since. */
    private void supply(ObjectNode object, Shape.Member member) {
        Shape shape = member.shape();
        if (this != EXACT && shape instanceof Shape.ListOf) {
            object.putArray(member.name());
        } else if (this == SALVAGING && (shape instanceof Shape.MapOf || shape instanceof Shape.Struct)) {
            conformMember(member.name(), object.putObject(member.name()), shape);
        } else {
            throw new Misfit("is missing").inMember(member.name());
        }
    }

    private void conformOrDrop(ObjectNode object, Shape.Member member) {
        try {
            conformMember(member.name(), object.get(member.name()), member.shape());
        } catch (Misfit misfit) {
            if (this != SALVAGING || !member.optional()) {
                throw misfit;
            }
            object.remove(member.name());
        }
    }

    private void conformMember(String name, JsonNode value, Shape shape) {
        try {
            conform(value, shape);
        } catch (Misfit misfit) {
            throw misfit.inMember(name);
        }
    }

    private static boolean isInstant(String text) {
        try {
            int year = Instant.parse(text).atOffset(ZoneOffset.UTC).getYear();
            return year >= 0 && year <= 9999;
        } catch (DateTimeException e) {
            return false;
        }
    }

    private static void expect(boolean holds, String what) {
        if (!holds) {
            throw new Misfit("must be " + what);
        }
    }
}
