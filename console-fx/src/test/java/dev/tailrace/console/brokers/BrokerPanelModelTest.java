package dev.tailrace.console.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.brokers.BrokerLookup;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.console.brokers.BrokerPanelModel.Finding;
import dev.tailrace.console.brokers.BrokerPanelModel.State;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.junit.jupiter.api.Test;

class BrokerPanelModelTest {
    private static final String FINGERPRINT = "AB:".repeat(31) + "CD";
    private static final Fault SILENT = BrokerFault.BROKER_NOT_REPORTING.fault("Broker db1 has not reported.");
    private static final BrokerLookup NONE = new BrokerLookup(
            null, BrokerFault.BROKER_NOT_REGISTERED.fault("None."), List.of(), null, true, List.of("127.0.0.1"));

    private record Asked(BrokerLookupRequest request, Consumer<BrokerLookup> found, Consumer<Fault> failed) {}

    private final Deque<Asked> asked = new ArrayDeque<>();
    private final StringProperty agent = new SimpleStringProperty("edge-1");
    private final StringProperty host = new SimpleStringProperty("db1");
    private final AtomicInteger moves = new AtomicInteger();
    private final BrokerPanelModel model = new BrokerPanelModel(
            agent,
            host,
            (request, found, failed) -> asked.add(new Asked(request, found, failed)),
            moves::incrementAndGet);

    @Test
    void withoutAHostItAsksNothing() {
        host.set(" ");
        tick(3);

        assertThat(state()).isEqualTo(State.NO_HOST);
        assertThat(asked).isEmpty();
    }

    @Test
    void itChecksAgainByItselfAndFollowsABrokerThroughItsLife() {
        assertThat(state()).isEqualTo(State.CHECKING);

        assertThat(answer(NONE))
                .isEqualTo(new Finding(
                        State.NONE_REGISTERED,
                        "No broker is registered for db1, which is the machine of agent edge-1. Add one, or choose one that serves its log.",
                        null,
                        List.of("127.0.0.1")));
        assertThat(answer(lookup(BrokerView.State.AWAITING_APPROVAL)).state()).isEqualTo(State.AWAITING_APPROVAL);
        assertThat(answer(lookup(BrokerView.State.LISTENING)).state()).isEqualTo(State.LISTENING);
        assertThat(answer(lookup(BrokerView.State.NOT_SERVING)))
                .extracting(Finding::state, Finding::detail)
                .containsExactly(State.NOT_SERVING, SILENT.toString());
        assertThat(answer(lookup(BrokerView.State.REVOKED)).state()).isEqualTo(State.REVOKED);
        assertThat(moves).hasValue(4);
    }

    @Test
    void itShowsFoldersFingerprintDialAddressLogFileAndWarnings() {
        Fault oldTls = BrokerFault.BROKER_TLS_OLD.fault("Agent edge-1 uses TLS 1.2.");

        BrokerFacts facts = answer(lookup(BrokerView.State.LISTENING, oldTls)).broker();

        assertThat(facts.details())
                .containsExactly(
                        Map.entry("Folders", "/var/log/mysql"),
                        Map.entry("Fingerprint", FINGERPRINT.substring(0, 47) + "\n" + FINGERPRINT.substring(48)),
                        Map.entry("Dial address", "db1:7003"),
                        Map.entry("Log file", "/srv/broker/audit.log"));
        assertThat(facts.warnings()).containsExactly(oldTls);
    }

    @Test
    void aReportWithNoNewsChangesNothing() {
        Finding first = answer(lookup(BrokerView.State.LISTENING));

        assertThat(answer(lookup(BrokerView.State.LISTENING))).isSameAs(first);
        assertThat(moves).hasValue(0);
    }

    @Test
    void aFailedLookupSaysWhyAndIsTriedAgainOnRequestOrAfterAWhile() {
        Fault away = ApplianceFault.AGENT_OFFLINE.fault("Agent edge-1 is offline.");
        tick(1);
        asked.remove().failed().accept(away);
        assertThat(model.finding.get()).isEqualTo(new Finding(State.LOOKUP_FAILED, away.toString()));

        model.retry();
        assertThat(state()).isEqualTo(State.CHECKING);
        asked.remove().failed().accept(away);

        tick(4);
        assertThat(asked).isEmpty();
        assertThat(answer(NONE).state()).isEqualTo(State.NONE_REGISTERED);
    }

    @Test
    void lookupsDoNotPileUpNorFollowEveryKeyAndALateAnswerForAnotherHostIsDropped() {
        tick(3);
        Asked late = asked.remove();
        for (String typed : List.of("d", "db", "db2")) {
            host.set(typed);
            tick(1);
        }
        assertThat(asked).isEmpty();

        late.found().accept(lookup(BrokerView.State.LISTENING));
        assertThat(state()).isEqualTo(State.CHECKING);
        tick(1);
        assertThat(asked.remove().request().host()).isEqualTo("db2");
    }

    @Test
    void theBindingAndTheLogPathAreAskedAboutAndTheBindingGoesWithItsHostOrAgent() {
        model.bound.set("vault");
        model.logPath.set(" /mnt/binlog ");
        tick(1);
        assertThat(asked.element().request())
                .isEqualTo(new BrokerLookupRequest("edge-1", "db1", "vault", "/mnt/binlog"));
        asked.remove().found().accept(NONE);
        assertThat(model.finding.get().detail()).startsWith("Broker vault is no longer registered.");

        host.set("db1 ");
        assertThat(model.boundBroker()).isEqualTo("vault");
        host.set("db2");
        assertThat(model.boundBroker()).isNull();
        model.bound.set("vault");
        agent.set("edge-2");
        assertThat(model.boundBroker()).isNull();
        assertThat(model.givenLogPath()).isEqualTo("/mnt/binlog");
    }

    @Test
    void aRevokedBrokerIsOfferedOnlyWhileItIsBound() {
        List<BrokerView> revoked = List.of(lookup(BrokerView.State.REVOKED).broker());

        assertThat(model.choices(List.of(lookup(BrokerView.State.NOT_SERVING).broker())))
                .containsExactly("", "db1");
        assertThat(model.choices(revoked)).containsExactly("");
        model.bound.set("db1");
        assertThat(model.choices(revoked)).containsExactly("", "db1");
    }

    @Test
    void aNewBrokersFolderIsTheLogPathOrElseWhatTheServerSaid() {
        ObservableValue<String> folder = model.folder();
        model.serverFolder.set("/var/lib/mysql");
        assertThat(folder.getValue()).isEqualTo("/var/lib/mysql");
        model.logPath.set("/mnt/binlog");
        assertThat(folder.getValue()).isEqualTo("/mnt/binlog");

        model.logPath.set("");
        host.set("db2");
        assertThat(folder.getValue()).isNull();
    }

    private State state() {
        return model.finding.get().state();
    }

    private void tick(int times) {
        IntStream.range(0, times).forEach(any -> model.tick());
    }

    private Finding answer(BrokerLookup lookup) {
        tick(1);
        asked.remove().found().accept(lookup);
        return model.finding.get();
    }

    private BrokerLookup lookup(BrokerView.State state, Fault... warnings) {
        Fault fault = state == BrokerView.State.LISTENING ? null : SILENT;
        BrokerView broker = new BrokerView(
                "db1",
                state,
                fault,
                List.of(),
                "db1",
                "1",
                VersionState.CURRENT,
                FINGERPRINT,
                Instant.MAX,
                true,
                Instant.now(),
                List.of("/var/log/mysql"),
                List.of("192.0.2.7"),
                "0.0.0.0:7003",
                null,
                "/srv/broker/audit.log",
                "TLSv1.3",
                List.of());
        return new BrokerLookup(broker, fault, List.of(warnings), "db1:7003", false, List.of("192.0.2.7"));
    }
}
