package dev.tailrace.host.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class RotatingLogTest {
    @Test
    void tenFilesAreKeptAndTheTailIsWholeLinesAcrossThem(@TempDir Path root) throws IOException {
        Path folder = root.resolve("100% (logs)");
        var log = new RotatingLog(folder, "agent", 1000);
        Runnable end = log.begin();
        for (int line = 0; line < 400; line++) {
            LoggerFactory.getLogger(RotatingLogTest.class).info("line {}\nforged", line);
        }
        RotatingLog.lastWords("the end");
        end.run();

        assertThat(folder.toFile().list()).hasSize(10).contains("agent.log", "agent.9.log");
        assertThat(log.tail(1000).lines().toList())
                .hasSizeGreaterThan(15)
                .allMatch(line -> line.matches("\\d{4}-\\S+Z (INFO  line \\d+\\?forged|ERROR the end)"))
                .last()
                .asString()
                .endsWith("the end");
    }
}
