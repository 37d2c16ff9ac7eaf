package dev.tailrace.host.services;

import dev.tailrace.host.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code uninstall} command of each server. */
@Command(name = "uninstall", description = "Stops the service and removes it. Its data stays, unless it is purged.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class UninstallCommand implements Runnable {
    private final Server server;

    @Spec
    CommandSpec spec;

    @Option(names = "--purge", description = "Also delete its data folder, logs and settings, for good.")
    boolean purge;

    public UninstallCommand(Server server) {
        this.server = server;
    }

    @Override
    public void run() {
        spec.commandLine().getOut().println(new Installation(server).uninstall(purge));
    }
}
