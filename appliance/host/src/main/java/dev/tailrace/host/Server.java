package dev.tailrace.host;

import java.util.List;
import java.util.Locale;

/** A program that runs for good, and so can be a service. */
public enum Server {
    APPLIANCE(
            "Stores what Tailrace should run, and shows what does",
            "dev.tailrace.appliance.ApplianceMain",
            "-XX:+UseG1GC -Xms64m -XX:MaxGCPauseMillis=20 -XX:+ExitOnOutOfMemoryError"),
    AGENT(
            "Runs Tailrace's pipelines",
            "dev.tailrace.agent.AgentMain",
            "-XX:+UseSerialGC -Xms64m -Xmn24m -XX:MinHeapFreeRatio=20 -XX:MaxInlineLevel=6 -XX:InlineSmallCode=1000"),
    BROKER(
            "Serves a database's log files to Tailrace's agents",
            "dev.tailrace.broker.server.BrokerMain",
            "-XX:+UseSerialGC -Xms24m -Xmn8m -Xmx64m -XX:+ExitOnOutOfMemoryError");

    private final String purpose;
    private final String mainClass;
    private final String javaOptions;

    Server(String purpose, String mainClass, String javaOptions) {
        this.purpose = purpose;
        this.mainClass = mainClass;
        this.javaOptions = javaOptions;
    }

    public String noun() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name of its command, its service, its account and its package. */
    public String program() {
        return "tailrace-" + noun();
    }

    /** The file in its data folder that it locks while it runs. */
    public String lockFile() {
        return noun() + ".lock";
    }

    public String purpose() {
        return purpose;
    }

    public String mainClass() {
        return mainClass;
    }

    /** The launcher's, for a service that Windows starts without it. */
    public List<String> javaOptions() {
        return List.of(javaOptions.split(" "));
    }
}
