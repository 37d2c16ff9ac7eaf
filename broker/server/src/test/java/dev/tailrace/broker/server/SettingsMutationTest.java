package dev.tailrace.broker.server;

import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import dev.tailrace.client.enrolment.StoredFile;
import dev.tailrace.mutation.Mutations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsMutationTest {
    @Test
    void rememberedSettingsAreWholeOrRefused(@TempDir Path root) throws IOException {
        Path logs = Files.createDirectory(root.resolve("logs"));
        var text = new Settings.Text(List.of(logs.toString()), List.of("192.0.2.0/24", "::1"), "127.0.0.1:7003");

        try (MemberFolder folder = MemberFolder.open(Member.BROKER, root.resolve("data"), List.of(), name -> true)) {
            StoredFile file = folder.file("settings");
            Mutations.of(StoredFile.json(text))
                    .times(1_000)
                    .feed(json -> Settings.of(file.parse(json, Settings.Text.class), folder.root()));
        }
    }
}
