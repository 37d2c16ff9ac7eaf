package dev.tailrace.agent.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.diagnostics.RawLog;
import dev.tailrace.api.work.JobResult;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RawLogsTest {
    @Test
    void aRecordStaysOnTheAgentForADay(@TempDir Path folder) {
        Instant now = Instant.parse("2030-01-01T00:00:00Z");
        Function<String, Optional<byte[]>> records =
                id -> Optional.of("marker".getBytes(UTF_8)).filter(any -> id.equals("stopped"));
        RawLog saved;
        try (RawLogs logs = new RawLogs(folder, records, () -> now)) {
            assertThat(((JobResult.Failed) logs.save("streaming")).fault().code())
                    .isEqualTo("NO_RAW_LOG");
            saved = ((JobResult.RawLogSaved) logs.save("stopped")).saved();
        }

        assertThat(saved.keptUntil()).isEqualTo(now.plus(Duration.ofHours(24)));
        new RawLogs(folder, records, () -> saved.keptUntil().minusSeconds(1)).close();
        assertThat(Path.of(saved.file())).hasContent("tailrace-raw-log 1\nmarker");
        new RawLogs(folder, records, saved::keptUntil).close();
        assertThat(folder).isEmptyDirectory();
    }
}
