package dev.tailrace.engine.standby;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final Pairing PAIRING = new Pairing(4000, List.of());

    private final Timeline timeline = new Timeline(1);
    private final SimulatedProcess process = new SimulatedProcess(timeline, "agent");
    private final Lease lease = new Lease(process);
    private final List<String> told = new ArrayList<>();

    @BeforeEach
    void follow() {
        lease.follow(() -> told.add(
                (lease.isHeld() ? "held at " : "ended at ") + TimeUnit.NANOSECONDS.toMillis(timeline.nanos())));
    }

    @AfterEach
    void close() {
        timeline.close();
    }

    private void pass(long millis) {
        timeline.sleep(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    private void heartbeat(String revision) {
        lease.heard(new Receipt(revision), lease.nanos());
    }

    @Test
    void anAgentInNoPairNeedsNoHeartbeat() {
        lease.takeUp("1", null, () -> {});
        pass(3_600_000);

        assertThat(lease.isHeld()).isTrue();
        assertThat(told).isEmpty();
    }

    @Test
    void storedWorkIsHandedOverWithoutALease() {
        lease.takeUp(null, PAIRING, () -> assertThat(lease.isHeld()).isFalse());
        heartbeat("1");

        assertThat(lease.isHeld()).isFalse();
    }

    @Test
    void itRunsFromTheSendingOfAReportAndReturnsAsAnotherTerm() {
        lease.takeUp("1", null, () -> {});
        long sent = lease.nanos();
        pass(1500);
        lease.heard(new Receipt("1"), sent);
        long first = lease.term();
        lease.takeUp("2", PAIRING, () -> {});
        assertThat(lease.term()).as("pairing interrupts nothing").isEqualTo(first);

        pass(8500);
        heartbeat("2");
        pass(1);

        assertThat(told).containsExactly("ended at 4000", "held at 10000");
        assertThat(lease.term()).isNotIn(first, Lease.NONE);
    }

    @Test
    void aReceiptForLaterWorkCountsOnlyOnceThatIsHandedOver() {
        lease.takeUp("1", PAIRING, () -> {});
        heartbeat("2");
        assertThat(lease.isHeld()).isFalse();

        lease.takeUp("2", PAIRING, () -> assertThat(lease.isHeld()).isFalse());

        assertThat(lease.isHeld()).isTrue();
    }

    @Test
    void anAgentThatIsHeardAndNeverTakesUpItsWorkHasStalled() {
        lease.takeUp("1", PAIRING, () -> {});
        heartbeat("2");
        pass(39_000);
        heartbeat("2");
        assertThat(lease.isStalled()).isFalse();
        pass(1000);
        heartbeat("2");
        assertThat(lease.isStalled()).isTrue();

        lease.takeUp("2", PAIRING, () -> {});
        assertThat(lease.isStalled()).isFalse();
    }

    @Test
    void theEndOfAPairResumesNothingBeforeItsWorkIsHandedOver() {
        lease.takeUp("1", PAIRING, () -> {});

        lease.takeUp("2", null, () -> assertThat(lease.isHeld()).isFalse());

        assertThat(lease.isHeld()).isTrue();
    }

    @Test
    void aReceiptThatWaitedOutAFreezeRenewsNothing() {
        heartbeat("1");
        lease.takeUp("1", PAIRING, () -> {});
        pass(1000);
        long sent = lease.nanos();
        process.freeze(true);
        pass(9000);

        process.freeze(false);
        lease.heard(new Receipt("1"), sent);

        assertThat(lease.isHeld()).isFalse();
        assertThat(lease.lack().code()).isEqualTo("LEASE_ENDED");
    }
}
