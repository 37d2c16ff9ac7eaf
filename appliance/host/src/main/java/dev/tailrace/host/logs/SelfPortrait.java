package dev.tailrace.host.logs;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.diagnostics.Diagnostics.Missing;
import dev.tailrace.api.diagnostics.Diagnostics.Part;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** What a server says of itself in diagnostics. Its environment and its JVM's options are left out, since they may hold secrets. */
public final class SelfPortrait {
    private static final int LOG_BYTES = 2 << 20;

    private record Facts(
            String version,
            String java,
            String system,
            int processors,
            long heapBytes,
            long heapLimitBytes,
            long uptimeSeconds,
            String timeZone) {}

    private SelfPortrait() {}

    /** Adds its runtime, its threads and the end of its log, under a folder named for it. */
    public static void add(String noun, String version, RotatingLog log, List<Part> parts, List<Missing> missing) {
        Runtime runtime = Runtime.getRuntime();
        parts.add(Part.json(
                noun + "/runtime.json",
                new Facts(
                        version,
                        System.getProperty("java.vendor") + " " + Runtime.version(),
                        System.getProperty("os.name") + " " + System.getProperty("os.version") + " "
                                + System.getProperty("os.arch"),
                        runtime.availableProcessors(),
                        runtime.totalMemory() - runtime.freeMemory(),
                        runtime.maxMemory(),
                        ManagementFactory.getRuntimeMXBean().getUptime() / 1000,
                        ZoneId.systemDefault().getId())));
        parts.add(new Part(noun + "/threads.txt", threads()));
        String name = noun + "/" + noun + ".log";
        try {
            parts.add(new Part(name, log.tail(LOG_BYTES)));
        } catch (IOException e) {
            missing.add(new Missing(
                    name,
                    ClientFault.FILE_UNUSABLE.fault(
                            "The " + noun + "'s log cannot be read: " + PrivateFiles.reason(e) + ".")));
        }
    }

    private static String threads() {
        return Thread.getAllStackTraces().entrySet().stream()
                .map(thread -> thread.getKey().getName() + " " + thread.getKey().getState() + "\n"
                        + Stream.of(thread.getValue())
                                .map(frame -> "    at " + frame + "\n")
                                .collect(joining()))
                .sorted()
                .collect(joining("\n"));
    }
}
