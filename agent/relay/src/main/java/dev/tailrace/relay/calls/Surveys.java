package dev.tailrace.relay.calls;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.cutover.Survey;
import java.io.IOException;

/** A connector's own {@link Survey} as JSON, so that a target of the same engine reads all of it on the other agent. */
public final class Surveys {
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .registerModule(new SimpleModule()
                    .addKeySerializer(TableName.class, new JsonSerializer<TableName>() {
                        @Override
                        public void serialize(TableName table, JsonGenerator out, SerializerProvider provider)
                                throws IOException {
                            out.writeFieldName(Json.MAPPER.writeValueAsString(table));
                        }
                    })
                    .addKeyDeserializer(TableName.class, new KeyDeserializer() {
                        @Override
                        public Object deserializeKey(String key, DeserializationContext context) throws IOException {
                            return Json.MAPPER.readValue(key, TableName.class);
                        }
                    }));

    private Surveys() {}

    static String write(Survey survey) {
        try {
            return MAPPER.writeValueAsString(survey);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("Cannot write a " + survey.getClass(), e);
        }
    }

    public static Survey read(String text, Class<? extends Survey> type) {
        try {
            return MAPPER.readValue(text, type);
        } catch (JsonProcessingException e) {
            throw CutoverFault.CUTOVER_UNSUPPORTED.exception(
                    "The capture agent's survey of the source cannot be read.", "Run the same release on both agents.");
        }
    }
}
