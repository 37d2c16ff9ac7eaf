package dev.tailrace.console.compares;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.faults.FaultException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleModelTest {
    private final ScheduleModel model = new ScheduleModel();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                   |       |      |     | daily
            0      |       |      |     | only on request
                   | 02:30 |      |     | daily at 02:30 UTC
            604800 | 23:00 |      |     | every 7d from 23:00 UTC
            21600  |       | 5000 | 100 | every 6h, at up to 5,000 rows a second, and repairs up to 100 keys
            """)
    void whatIsStoredIsPutInWordsAndSavedUnchanged(
            Long every, String at, Long rowsPerSecond, Integer repairUpTo, String words) {
        CompareSettings stored = new CompareSettings(every, at, rowsPerSecond, repairUpTo);

        model.show(stored);

        assertThat(model.settings()).isEqualTo(stored);
        assertThat(ScheduleModel.describe(stored)).isEqualTo(words);
    }

    @Test
    void itReadsWhatPeopleType() {
        type(" Off ", "2:30", "50,000", "");

        assertThat(model.settings()).isEqualTo(new CompareSettings(0L, "02:30", 50_000L, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9s   | ''    | ''  | ''     | Compare every cannot be 9s
            soon | ''    | ''  | ''     | Compare every cannot be soon
            ''   | 24:00 | ''  | ''     | The time of day cannot be 24:00
            ''   | ''    | 1,5 | ''     | Rows a second cannot be 1,5
            ''   | ''    | 0   | ''     | Rows a second cannot be 0
            ''   | ''    | ''  | 100001 | Keys repaired unasked cannot be 100001
            """)
    void anUnfitSettingIsRefusedByName(
            String every, String at, String rowsPerSecond, String repairUpTo, String refusal) {
        type(every, at, rowsPerSecond, repairUpTo);

        assertThatThrownBy(model::settings).isInstanceOf(FaultException.class).hasMessageContaining(refusal);
    }

    private void type(String every, String at, String rowsPerSecond, String repairUpTo) {
        model.every.set(every);
        model.at.set(at);
        model.rowsPerSecond.set(rowsPerSecond);
        model.repairUpTo.set(repairUpTo);
    }
}
