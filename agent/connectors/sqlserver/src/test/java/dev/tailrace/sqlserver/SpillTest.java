package dev.tailrace.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.connectors.jdbc.Spill;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
    @TempDir
    Path folder;

    @Test
    void pilesComeBackWholeAndInOrderWhateverWentToDisk() {
        Random random = new Random(1);
        try (Spill spill = new Spill(folder, 100_000)) {
            List<Spill.Pile> piles = List.of(spill.pile(), spill.pile(), spill.pile());
            List<List<byte[]>> added = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            for (int count = 0; count < 2000; count++) {
                byte[] entry = new byte[count % 500 == 0 ? 300_000 : random.nextInt(900)];
                random.nextBytes(entry);
                int pile = random.nextInt(piles.size());
                piles.get(pile).add(entry);
                added.get(pile).add(entry);
            }

            for (int pile = 0; pile < 2 * piles.size(); pile++) {
                assertThat(piles.get(pile % 3)).containsExactlyElementsOf(added.get(pile % 3));
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void onlyWhatIsPastTheLimitNeedsADisk() throws IOException {
        try (Spill spill = new Spill(Files.createFile(folder.resolve("file")), 1000)) {
            Spill.Pile pile = spill.pile();
            pile.add(new byte[900]);

            assertThat(Tap.faultOf(() -> pile.add(new byte[900])).code()).isEqualTo("AGENT_DISK_FAILED");
        }
    }
}
