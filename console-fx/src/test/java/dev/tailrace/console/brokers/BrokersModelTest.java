package dev.tailrace.console.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.console.parts.Tone;
import java.time.Instant;
import java.util.List;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokersModelTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LISTENING         | true  | false | Listening                 | SUCCESS | Brokers
            LISTENING         | true  | true  | Listening, with a warning | WARNING | Brokers
            NOT_SERVING       | true  | false | Not serving               | DANGER  | Brokers
            NOT_SERVING       | false | false | Not reporting             | DANGER  | Brokers (1 not reporting)
            AWAITING_APPROVAL | true  | false | Awaiting approval         | ACCENT  | Brokers
            AWAITING_APPROVAL | false | false | Unapproved, not reporting | WARNING | Brokers (1 not reporting)
            REVOKED           | false | false | Revoked                   | NEUTRAL | Brokers
            """)
    void oneThatShouldBeReportingAndIsNotIsFlagged(
            BrokerView.State state, boolean reporting, boolean warned, String words, Tone tone, String title) {
        List<Fault> warnings = warned ? List.of(BrokerFault.BROKER_TLS_OLD.fault("TLS 1.2.")) : List.of();
        BrokerView broker = new BrokerView(
                "db1",
                state,
                null,
                warnings,
                "db1",
                "1",
                VersionState.CURRENT,
                "",
                Instant.MAX,
                reporting,
                Instant.EPOCH,
                List.of(),
                List.of(),
                null,
                null,
                null,
                null,
                List.of());

        assertThat(BrokersModel.state(broker)).isEqualTo(words);
        assertThat(BrokersModel.tone(broker)).isEqualTo(tone);
        assertThat(new BrokersModel(new SimpleObjectProperty<>(List.of(broker))).title.getValue())
                .isEqualTo(title);
    }
}
