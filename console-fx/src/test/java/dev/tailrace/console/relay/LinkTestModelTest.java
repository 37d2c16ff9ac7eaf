package dev.tailrace.console.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.LinkTest;
import dev.tailrace.api.relay.LinkTestRequest;
import dev.tailrace.console.link.ScriptedAppliance;
import java.util.List;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.junit.jupiter.api.Test;

class LinkTestModelTest {
    private static final LinkTest REFUSED = new LinkTest(
            "far:7420",
            List.of(Check.passed("Name", "far"), Check.failed("TCP", RelayFault.RELAY_UNREACHABLE.fault("Refused."))));

    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final StringProperty from = new SimpleStringProperty("edge-1");
    private final LinkTestModel model = new LinkTestModel(appliance.link(), from, new SimpleStringProperty("far-1"));

    LinkTestModelTest() {
        appliance.on(TopologyRoutes.TEST_LINK, request -> REFUSED);
    }

    @Test
    void aFailureNamesItsStepAndThoseThatWereNotTried() {
        model.test();

        assertThat(appliance.sent(TopologyRoutes.TEST_LINK)).containsExactly(new LinkTestRequest("far-1"));
        assertThat(LinkTestModel.verdict(model.result.get())).isEqualTo("The link to far:7420 fails at step 2 of 4.");
        assertThat(LinkTestModel.untried(model.result.get())).containsExactly("TLS", "Identity");
    }

    @Test
    void aResultIsNeverShownForAnotherAgent() {
        model.test();
        from.set("edge-2");
        assertThat(model.result.get()).isNull();

        List<Runnable> late = appliance.hold(model::test);
        from.set("edge-3");
        late.forEach(Runnable::run);

        assertThat(model.result.get()).isNull();
    }
}
