package dev.tailrace.console.parts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.faults.StreamFault;
import dev.tailrace.api.faults.TargetFault;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemediesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Run: tailrace pipeline prepare shop.v2 | Choose Prepare, under More
            Stop it first with tailrace pipeline stop shop.v2, then apply again. | Stop it first with Stop, then apply again.
            Approve it with tailrace agent approve edge.1. | Approve it on the Agents page.
            Create them on the target, or name them with --accept. | Create them on the target, or tick them in the report.
            Give it one with tailrace agent relay far.1 --address HOST:7420. | Give it one with Relay address, on the Agents page.
            Find the step with tailrace agent test-link a.1 b.2. It resumes. | Find the step with Test link. It resumes.
            Wait with tailrace pipeline wait a.1 --caught-up, and start it again. | Wait until a.1 has caught up, and start it again.
            Run tailrace pipeline cutover a.1 --reverse. Or not. | Cut a.1 over, ticking “Leave a reverse pipeline running”. Or not.
            Start the broker with that address in --allow-from. | Start the broker with that address in --allow-from.
            """)
    void aCommandBecomesItsControlWhereThereIsOne(String remedy, String shown) {
        assertThat(Remedies.of(new Fault("CODE", "", remedy))).isEqualTo(shown + " [CODE]");
    }

    @Test
    void noRemedyAboutAPipelineSendsTheUserToTheCommandLine() {
        assertThat(Stream.<FaultCode[]>of(
                                PipelineFault.values(),
                                SchemaFault.values(),
                                CompareFault.values(),
                                CutoverFault.values(),
                                RuleFault.values(),
                                TargetFault.values(),
                                StreamFault.values(),
                                StandbyFault.values(),
                                RelayFault.values(),
                                ReverseFault.values())
                        .flatMap(Stream::of)
                        // That one is about an agent's own command line.
                        .filter(code -> !code.equals(RelayFault.RELAY_CANNOT_LISTEN))
                        .map(code -> Remedies.of(code.fault("It happened."))))
                .noneMatch(remedy -> remedy.contains(" --") || remedy.matches(".*tailrace (pipeline|agent).*"));
    }
}
