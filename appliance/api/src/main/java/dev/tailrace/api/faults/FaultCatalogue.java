package dev.tailrace.api.faults;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every fault code. */
public final class FaultCatalogue {
    private static final List<FaultCode> ALL = Stream.<FaultCode[]>of(
                    ClientFault.values(),
                    ApplianceFault.values(),
                    RequestFault.values(),
                    UserFault.values(),
                    OperationsFault.values(),
                    HostFault.values(),
                    AgentFault.values(),
                    BrokerFault.values(),
                    ConnectionFault.values(),
                    TableFault.values(),
                    SchemaFault.values(),
                    RuleFault.values(),
                    StreamFault.values(),
                    TargetFault.values(),
                    StandbyFault.values(),
                    RelayFault.values(),
                    ReverseFault.values(),
                    CompareFault.values(),
                    CutoverFault.values(),
                    PipelineFault.values(),
                    PipelineWarning.values())
            .flatMap(Arrays::stream)
            .toList();

    private FaultCatalogue() {}

    public static List<FaultCode> all() {
        return ALL;
    }

    public static Optional<FaultCode> find(String code) {
        return ALL.stream().filter(kind -> kind.name().equalsIgnoreCase(code)).findFirst();
    }
}
