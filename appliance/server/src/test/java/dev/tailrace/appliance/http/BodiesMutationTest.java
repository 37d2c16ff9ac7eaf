package dev.tailrace.appliance.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Json;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.mutation.Mutations;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The samples are made from the routes' records, so a new route or member is covered by itself. */
class BodiesMutationTest {
    private static final List<Route<?, ?>> ROUTES = Routes.all();

    static Stream<Route<?, ?>> routesWithABody() {
        Set<Class<?>> seen = new HashSet<>(Set.of(Empty.class));
        return ROUTES.stream().filter(route -> seen.add(route.request()));
    }

    static Stream<Class<?>> answers() {
        return ROUTES.stream().<Class<?>>map(Route::response).distinct().filter(Class::isRecord);
    }

    @ParameterizedTest
    @MethodSource("routesWithABody")
    void aRequestIsWholeOrRefused(Route<?, ?> route) {
        Mutations.of(samples(route.request())).times(200).feed(body -> {
            Object read = BodyReader.of(route).read(body, route.request());
            assertThat(Json.read(Json.MAPPER.writeValueAsBytes(read), route.request()))
                    .isPresent();
        });
    }

    @ParameterizedTest
    @MethodSource("answers")
    void anAnswerIsWholeOrRefused(Class<?> type) {
        Mutations.of(samples(type)).times(100).feed(body -> {
            Object read = Json.read(body, type).orElseThrow(() -> ClientFault.NOT_AN_APPLIANCE.exception("No."));
            try {
                BodyReader.EXACT.read(Json.MAPPER.writeValueAsBytes(read), type);
            } catch (FaultException e) {
                assertThat(e.fault().message()).doesNotContain("is missing", "must be an object", "must be text");
            }
        });
    }

    @Test
    void listenAddresses() {
        Mutations.ofText("0.0.0.0:8443", "[::1]:0", "appliance.test:443")
                .feed(text -> ListenAddress.parse(text)
                        .ifPresent(address -> assertThat(ListenAddress.parse(address.toString()))
                                .isPresent()));
    }

    /** Several, so that each variant of a union and each choice is among them. */
    private static List<byte[]> samples(Class<?> type) {
        return IntStream.range(0, 10)
                .mapToObj(turn -> Sql.json(sample(Shape.of(type), turn)).getBytes(UTF_8))
                .distinct()
                .toList();
    }

    private static Object sample(Shape shape, int turn) {
        if (shape instanceof Shape.Choice choice) {
            return choice.values().get(turn % choice.values().size());
        }
        if (shape instanceof Shape.ListOf list) {
            return List.of(sample(list.element(), turn));
        }
        if (shape instanceof Shape.MapOf map) {
            return Map.of("key", sample(map.value(), turn));
        }
        if (shape instanceof Shape.Struct struct) {
            return members(struct, turn);
        }
        if (shape instanceof Shape.Union union) {
            String tag = List.copyOf(union.variants().keySet())
                    .get(turn % union.variants().size());
            Map<String, Object> members = members(union.variants().get(tag), turn);
            members.put(union.tag(), tag);
            return members;
        }
        return switch ((Shape.Scalar) shape) {
            case TEXT, SECRET -> "zoë";
            case INSTANT -> "2024-02-29T12:00:00.5Z";
            case BOOLEAN -> true;
            case INT, LONG -> 12;
            case DOUBLE -> 0.5;
            case ANY_OBJECT -> Map.of();
        };
    }

    private static Map<String, Object> members(Shape.Struct struct, int turn) {
        Map<String, Object> members = new LinkedHashMap<>();
        struct.members().forEach(member -> members.put(member.name(), sample(member.shape(), turn)));
        return members;
    }
}
