package dev.tailrace.mysql.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Bytes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class BinaryJsonMutationTest {
    /** The log's reader makes a fault of the declared exception, as BinlogInspectorTest shows. */
    @Test
    void aDocumentIsPrintedOrRefused() {
        Map<String, String> documents = Map.of(
                "00 0200 2600 1200 0100 1300 0100 02 1400 0c 2100 61 62 0200 0d00 05 0700 0c 0a00 02 6869 04 7a225c0a",
                "{\"a\": [7, \"hi\"], \"b\": \"z\\\"\\\\\\n\"}",
                "03 02000000 1a000000 04 01000000 0b 12000000 000000000000f83f",
                "[true, 1.5]",
                "0f f6 04 0302 8132",
                "1.50",
                "0f 0c 08 0000000000bab219",
                "\"2024-02-29 00:00:00.000000\"",
                "0f 0b 08 0000000010000000",
                "\"01:00:00.000000\"",
                "0f fc 02 cafe",
                "\"base64:type252:yv4=\"");
        List<byte[]> samples = new ArrayList<>();
        new TreeMap<>(documents).forEach((hex, text) -> {
            byte[] document = HexFormat.of().parseHex(hex.replace(" ", ""));
            assertThat(print(document)).isEqualTo(text);
            samples.add(document);
        });

        Mutations.of(samples).times(10_000).declaring(MalformedException.class).feed(BinaryJsonMutationTest::print);
    }

    private static String print(byte[] document) {
        Bytes text = new Bytes(0);
        BinaryJson.read(document, 0, document.length, text);
        return new String(text.array(), 0, text.size(), UTF_8);
    }
}
