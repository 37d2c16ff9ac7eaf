package dev.tailrace.appliance;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.appliance.certificates.HostNames;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.host.Server;
import dev.tailrace.host.logs.RotatingLog;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = {
            "Serves the API until the process is told to end.",
            "What install has stored applies, unless an option says otherwise."
        },
        footer = {"%nExample:", "  tailrace-appliance run --data-dir data --listen 0.0.0.0:8443"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--data-dir", required = true, paramLabel = "DIR", description = "The folder that init made.")
    Path dataDir;

    @Mixin
    final Serving serving = new Serving();

    @Override
    public Integer call() throws InterruptedException {
        Serving.Stored chosen = serving.over(dataDir, "127.0.0.1:8443");
        ListenAddress address = Serving.address(chosen.listen(), spec.commandLine());
        Appliance.ConsolePort console = Serving.console(chosen, spec.commandLine());
        RotatingLog.of(Server.APPLIANCE, DataFolder.locate(dataDir)).begin();
        String home = System.getProperty("tailrace.home");
        List<EngineDescriptor> engines = home == null ? List.of() : Engines.shippedIn(Path.of(home));
        Appliance appliance = Appliance.start(new Appliance.Settings(
                dataDir,
                address,
                console,
                chosen.names(),
                engines,
                Appliance.VERSION,
                HostNames.ofThisMachine(),
                Clock.systemUTC()));

        var closed = new CountDownLatch(1);
        Runnable shutDown = () -> {
            appliance.close();
            LoggerFactory.getLogger(RunCommand.class).info("The appliance has stopped.");
            closed.countDown();
        };
        Runtime.getRuntime().addShutdownHook(new Thread(shutDown, "shutdown"));
        spec.commandLine().getOut().println("Listening on https://" + appliance.address());
        appliance
                .consoleAddress()
                .ifPresent(second -> spec.commandLine().getOut().println("Listening for people on https://" + second));
        closed.await();
        return 0;
    }
}
