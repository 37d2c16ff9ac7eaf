package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextMutationTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDocumentIsPassedOnOrIsAMisfit(boolean misreadsNumbers) {
        Mutations.of("{\"a\\u00e9\": [1, -2.5e10, 18446744073709551615, \"\\ud83d\\ude00\\n\"], \"b\": {\"c\": 0.25}}"
                        .getBytes(UTF_8))
                .feed(text -> new JsonText(misreadsNumbers).write(text, 0, text.length, new Bytes(0)));
    }
}
