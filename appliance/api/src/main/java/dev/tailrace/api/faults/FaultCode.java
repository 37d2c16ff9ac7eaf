package dev.tailrace.api.faults;

/** A kind of fault. Its name is the stable code that users and scripts see. */
public sealed interface FaultCode
        permits ApplianceFault,
                RequestFault,
                UserFault,
                OperationsFault,
                HostFault,
                ClientFault,
                AgentFault,
                BrokerFault,
                ConnectionFault,
                TableFault,
                SchemaFault,
                RuleFault,
                StreamFault,
                TargetFault,
                StandbyFault,
                RelayFault,
                ReverseFault,
                CompareFault,
                CutoverFault,
                PipelineFault,
                PipelineWarning {
    String name();

    Explanation explanation();

    /** An occurrence of this kind, with the catalogue's remedy. The message says what and where, and never quotes a row. */
    default Fault fault(String message) {
        return fault(message, explanation().remedy());
    }

    default Fault fault(String message, String remedy) {
        return new Fault(name(), message, remedy);
    }

    default FaultException exception(String message) {
        return new FaultException(fault(message));
    }

    default FaultException exception(String message, String remedy) {
        return new FaultException(fault(message, remedy));
    }
}
