package dev.tailrace.console.compares;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.compares.Difference;
import dev.tailrace.api.compares.DifferenceList;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import dev.tailrace.console.tables.TableOnTarget;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeysModelTest {
    private static final TableOnTarget.Key ORDERS = new TableOnTarget.Key(Statuses.TARGET, Statuses.table("orders"));
    private static final int TOTAL = 7;

    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final KeysModel model = new KeysModel(appliance.link(), Statuses.PIPELINE);

    /** As with long keys, each page ends before its limit. */
    @BeforeEach
    void answerThreeAtATime() {
        appliance.on(
                CompareRoutes.DIFFERENCES,
                request -> new DifferenceList(
                        IntStream.range(request.offset(), TOTAL)
                                .limit(3)
                                .mapToObj(id -> new Difference(
                                        request.target(), request.table(), Difference.Kind.MISSING, key(id), List.of()))
                                .toList(),
                        TOTAL));
    }

    @Test
    void pagesThatEndEarlySkipNoKey() {
        model.open(ORDERS);
        model.next();
        model.next();
        assertThat(model.page.get().place()).isEqualTo("7–7 of 7");
        assertThat(model.page.get().hasNext()).isFalse();

        model.previous();
        assertThat(model.rows.shown()).extracting(Difference::key).containsExactly(key(3), key(4), key(5));
    }

    @Test
    void aRepairTakesTheKeysChosenOnEveryPage() {
        model.open(ORDERS);
        model.chosen.toggle(List.of(key(1)));
        model.next();
        model.chosen.toggle(List.of(key(4)));

        RepairRequest request = model.repairOfChosen();

        assertThat(new TableOnTarget.Key(request.target(), request.table())).isEqualTo(ORDERS);
        assertThat(request.keys()).containsExactlyInAnyOrder(key(1), key(4));
    }

    @Test
    void aLateAnswerIsNotShownUnderAnotherTable() {
        List<Runnable> late = appliance.hold(() -> model.open(ORDERS));
        model.forget();

        late.forEach(Runnable::run);

        assertThat(appliance.sent(CompareRoutes.DIFFERENCES)).hasSize(1);
        assertThat(model.rows.shown()).isEmpty();
    }

    @Test
    void aPageThatFailsLeavesTheLastOnShow() {
        model.open(ORDERS);
        appliance.on(CompareRoutes.DIFFERENCES, request -> {
            throw ApplianceFault.AGENT_OFFLINE.exception("The agent is away.");
        });

        model.next();

        assertThat(model.fault.get().message()).isEqualTo("The agent is away.");
        assertThat(model.page.get().place()).isEqualTo("1–3 of 7");
    }

    private static String key(int id) {
        return "{\"id\":" + id + "}";
    }
}
