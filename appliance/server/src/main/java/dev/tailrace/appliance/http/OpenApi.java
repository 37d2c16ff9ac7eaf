package dev.tailrace.appliance.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tailrace.api.Attachment;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Json;
import dev.tailrace.api.Route;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.users.UserRole;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The OpenAPI 3.1 description of routes and their records. */
public final class OpenApi {
    public static final Route<Empty, JsonNode> ROUTE = new Route<>(
            "describeApi",
            Route.Method.GET,
            "/api/v1/openapi.json",
            Route.Access.ANYONE,
            Empty.class,
            JsonNode.class,
            "This description");

    private final Map<String, ObjectNode> schemas = new TreeMap<>();
    private final Map<String, Class<?>> named = new HashMap<>();

    private OpenApi() {}

    /** Serves the description of the routes that are bound by now, and of its own. */
    public static void bind(Router router) {
        List<Route<?, ?>> routes = new ArrayList<>(router.routes());
        routes.add(ROUTE);
        JsonNode description = new OpenApi().document(routes);
        router.bind(ROUTE, call -> description);
    }

    private ObjectNode document(List<Route<?, ?>> routes) {
        ObjectNode document = object().put("openapi", "3.1.0");
        document.putObject("info").put("title", "Tailrace appliance").put("version", "1");
        ObjectNode paths = document.putObject("paths");
        routes.stream()
                .sorted(Comparator.<Route<?, ?>, String>comparing(Route::path).thenComparing(Route::method))
                .forEach(route -> paths.withObjectProperty(route.path())
                        .set(route.method().name().toLowerCase(Locale.ROOT), operation(route)));

        ObjectNode components = document.putObject("components");
        ObjectNode security = components.putObject("securitySchemes");
        security.putObject("user").put("type", "http").put("scheme", "bearer");
        security.putObject("agent").put("type", "mutualTLS");
        security.putObject("broker").put("type", "mutualTLS");
        components.putObject("responses").set("Fault", content(Fault.class).put("description", "Refused or failed"));
        components.putObject("schemas").setAll(schemas);
        return document;
    }

    private ObjectNode operation(Route<?, ?> route) {
        ObjectNode operation = object().put("operationId", route.id()).put("summary", route.summary());
        ArrayNode security = operation.putArray("security");
        if (route.access() != Route.Access.ANYONE) {
            Optional<UserRole> role = route.access().role();
            ArrayNode roles = security.addObject()
                    .putArray(role.isPresent() ? "user" : route.access().name().toLowerCase(Locale.ROOT));
            role.ifPresent(least -> roles.add(least.name().toLowerCase(Locale.ROOT)));
        }
        if (route.path().contains("{name}")) {
            operation
                    .putArray("parameters")
                    .addObject()
                    .put("name", "name")
                    .put("in", "path")
                    .put("required", true)
                    .set("schema", typed("string"));
        }
        if (route.request() != Empty.class) {
            operation.set("requestBody", content(route.request()).put("required", true));
        }
        ObjectNode responses = operation.putObject("responses");
        responses.set("200", content(route.response()).put("description", "Done"));
        responses.putObject("default").put("$ref", "#/components/responses/Fault");
        return operation;
    }

    private ObjectNode content(Class<?> type) {
        ObjectNode holder = object();
        if (type == Attachment.class) {
            holder.putObject("content").putObject("*/*");
        } else {
            holder.putObject("content").putObject("application/json").set("schema", schema(Shape.of(type)));
        }
        return holder;
    }

    private ObjectNode schema(Shape shape) {
        if (shape instanceof Shape.Choice choice) {
            ObjectNode schema = typed("string");
            choice.values().forEach(schema.putArray("enum")::add);
            return schema;
        } else if (shape instanceof Shape.ListOf list) {
            return typed("array").set("items", schema(list.element()));
        } else if (shape instanceof Shape.MapOf map) {
            return typed("object").set("additionalProperties", schema(map.value()));
        } else if (shape instanceof Shape.Struct struct) {
            return reference(struct.type(), members(struct.members()));
        } else if (shape instanceof Shape.Union union) {
            return reference(union.type(), variants(union));
        }
        return switch ((Shape.Scalar) shape) {
            case TEXT -> typed("string");
            case SECRET -> typed("string").put("format", "password");
            case INSTANT -> typed("string").put("format", "date-time");
            case BOOLEAN -> typed("boolean");
            case INT -> typed("integer").put("format", "int32");
            case LONG -> typed("integer").put("format", "int64");
            case DOUBLE -> typed("number").put("format", "double");
            case ANY_OBJECT -> typed("object");
        };
    }

    private ObjectNode members(List<Shape.Member> members) {
        ObjectNode schema = typed("object");
        for (Shape.Member member : members) {
            schema.withObjectProperty("properties").set(member.name(), schema(member.shape()));
            if (!member.optional()) {
                schema.withArrayProperty("required").add(member.name());
            }
        }
        return schema;
    }

    private ObjectNode variants(Shape.Union union) {
        ObjectNode schema = object();
        ArrayNode oneOf = schema.putArray("oneOf");
        ObjectNode mapping = schema.putObject("discriminator")
                .put("propertyName", union.tag())
                .putObject("mapping");
        union.variants().forEach((tag, variant) -> {
            List<Shape.Member> members = new ArrayList<>(variant.members());
            members.add(0, new Shape.Member(union.tag(), new Shape.Choice(List.of(tag)), false));
            ObjectNode reference = reference(variant.type(), members(members));
            oneOf.add(reference);
            mapping.set(tag, reference.get("$ref"));
        });
        return schema;
    }

    private ObjectNode reference(Class<?> type, ObjectNode schema) {
        String name =
                type.getName().substring(type.getPackageName().length() + 1).replace('$', '.');
        Class<?> other = named.put(name, type);
        if (other != null && other != type) {
            throw new IllegalArgumentException(type + " and " + other + " would share a schema's name");
        }
        schemas.put(name, schema);
        return object().put("$ref", "#/components/schemas/" + name);
    }

    private static ObjectNode typed(String type) {
        return object().put("type", type);
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
