package dev.tailrace.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the records of this module are written: enums in snake case, instants in ISO 8601, nulls left out. */
public final class Json {
    /** Skips members that it does not know, so that an older reader understands a newer writer. */
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private static final ClassValue<List<RecordComponent>> COMPONENTS = new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> type) {
            List<RecordComponent> components = List.of(type.getRecordComponents());
            components.forEach(component -> component.getAccessor().setAccessible(true));
            return components;
        }
    };

    private Json() {}

    /**
     * Reads what another process, or an earlier run, wrote. The result is empty unless the text is one whole value of the
     * type, with no null where a record allows none. It does not say why, since a parser's message may quote a password.
     */
    public static <T> Optional<T> read(byte[] json, Class<T> type) {
        try {
            T value = MAPPER.readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readValue(json);
            return Optional.ofNullable(value).filter(Json::isWhole);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static boolean isWhole(@Nullable Object value) {
        if (value instanceof Collection<?> elements) {
            return elements.stream().allMatch(Json::isWhole);
        }
        if (value instanceof Map<?, ?> map) {
            return isWhole(map.values());
        }
        if (value instanceof Record whole) {
            return COMPONENTS.get(whole.getClass()).stream().allMatch(component -> has(whole, component));
        }
        return value != null;
    }

    private static boolean has(Record whole, RecordComponent component) {
        try {
            Object part = component.getAccessor().invoke(whole);
            return part == null ? component.getAnnotatedType().isAnnotationPresent(Nullable.class) : isWhole(part);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(component + " cannot be read", e);
        }
    }
}
