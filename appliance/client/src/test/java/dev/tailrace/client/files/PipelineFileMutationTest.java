package dev.tailrace.client.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.client.SomeCertificate;
import dev.tailrace.mutation.Mutations;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineFileMutationTest {
    private static final String YAML = """
            connections:
              - &shop
                name: shop
                engine: postgres
                host: db.test   # the primary
                port: 5432
                user: !!str zoë
                password: 'hunter''2'
              - <<: *shop
                name: "report\\x69ng"
                encryption: prefer
            ---
            pipelines:
              - name: copy
                agent: edge-1
                source: {connection: shop, agent: near-1, mode: files, log-path: 'C:\\logs'}
                tables: &tables ["public.*", sales.orders]
                targets:
                  - connection: reporting
                    schema: >-
                      2024
                load-workers: 8
                lag-goal: 1m30s
                reverse: {of: again, prefer: shop}
              - {name: again, agent: edge-1, source: {connection: shop}, tables: *tables, targets: {connection: b}}
            """;

    private static final String JSON = """
            {"connections": [{"name": "shop", "engine": "postgres", "host": "db.test", "port": 5432,
              "user": "zo\\u00eb", "secret": "env:SHOP"}], // the primary
             "pipelines": [{"name": "copy", "agent": "edge-1", "source": {"connection": "shop", "mode": null},
              "tables": ["public.*"], "targets": [{"connection": "reporting"},]}]}
            """;

    @TempDir
    Path folder;

    @Test
    void yaml() {
        String withCa = "connections:\n- name: a\n  engine: postgres\n  host: h\n  user: u\n  ca: |\n"
                + SomeCertificate.PEM.indent(4);

        Mutations.of(YAML.getBytes(UTF_8), YAML.replace("\n", "\r\n").getBytes(UTF_16), withCa.getBytes(UTF_8))
                .feed(this::read);
    }

    @Test
    void json() {
        Mutations.of(JSON.getBytes(UTF_8)).feed(this::read);
    }

    private void read(byte[] file) {
        PipelineFile.read(new ByteArrayInputStream(file), "shop.yaml", folder, PipelineFileTest.ENGINES);
    }
}
