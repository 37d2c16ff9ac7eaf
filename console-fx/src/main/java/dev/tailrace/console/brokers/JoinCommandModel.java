package dev.tailrace.console.brokers;

import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.brokers.AddressRange;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.ApplianceAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The command that joins a broker, as its folders and addresses are typed. */
final class JoinCommandModel {
    private static final String ROOT = "(?:/|[A-Za-z]:[\\\\/]|\\\\\\\\)";
    private static final Pattern FULL_PATH = Pattern.compile(ROOT + "[^\"]*");
    /** Any other comma is part of a folder's name. */
    private static final Pattern BETWEEN_FOLDERS = Pattern.compile("\\s*,\\s*(?=" + ROOT + "|$)");

    final StringProperty folders = new SimpleStringProperty("");
    final StringProperty addresses = new SimpleStringProperty("");
    final ObjectProperty<HostShell> shell = new SimpleObjectProperty<>(HostShell.LINUX);
    final BooleanProperty asService = new SimpleBooleanProperty();
    final ObjectProperty<JoinCode> code = new SimpleObjectProperty<>();
    /** Null without a code, and while there is a {@link #problem}. */
    final ObjectProperty<String> command = new SimpleObjectProperty<>();

    final ObjectProperty<Fault> problem = new SimpleObjectProperty<>();

    private final String appliance;

    JoinCommandModel(String appliance, List<String> agentAddresses) {
        this.appliance = appliance;
        addresses.set(String.join(", ", agentAddresses));
        folders.map(typed -> typed.strip().matches("([A-Za-z]:|\\\\).*"))
                .subscribe((was, windows) -> shell.set(windows ? HostShell.COMMAND_PROMPT : HostShell.LINUX));
        Stream.<ObservableValue<?>>of(folders, addresses, shell, asService, code)
                .forEach(each -> each.subscribe((was, now) -> update()));
        update();
    }

    /** What the user has typed comes first. */
    void suggestFolder(@Nullable String folder) {
        if (folder != null && folders.get().isBlank()) {
            folders.set(folder);
        }
    }

    private void update() {
        try {
            JoinCode join = code.get();
            List<String> arguments =
                    new ArrayList<>(asService.get() ? List.of("install") : List.of("run", "--data-dir", "broker-data"));
            arguments.addAll(List.of(
                    "--appliance",
                    join == null
                            ? appliance
                            : ApplianceAddress.parse(appliance).forMembers(join).toString()));
            folders().forEach(folder -> arguments.addAll(List.of("--allow-paths", folder)));
            arguments.addAll(List.of("--allow-from", String.join(",", addresses())));
            arguments.addAll(
                    List.of("--join-code", join == null ? "" : join.code().reveal()));
            String line = shell.get().command("tailrace-broker", arguments);
            command.set(join == null ? null : line);
            problem.set(null);
        } catch (FaultException e) {
            command.set(null);
            problem.set(e.fault());
        }
    }

    private List<String> folders() {
        return entries(
                BETWEEN_FOLDERS.splitAsStream(folders.get().strip()),
                FULL_PATH.asMatchPredicate(),
                "the full path of a folder",
                "Give the log's folder as the database's host spells it, without quotes.");
    }

    private List<String> addresses() {
        return entries(
                Stream.of(addresses.get().split("[,\\s]+")),
                address -> AddressRange.parse(address).isPresent(),
                "an IP address or a CIDR range",
                "Give each agent's address, such as 192.0.2.7 or 192.0.2.0/24. A host's name will not do.");
    }

    private static List<String> entries(Stream<String> typed, Predicate<String> valid, String what, String remedy) {
        List<String> entries = typed.filter(entry -> !entry.isEmpty()).toList();
        if (entries.isEmpty()) {
            throw ClientFault.FORM_INCOMPLETE.exception("The command needs " + what + ".", remedy);
        }
        for (String entry : entries) {
            if (!valid.test(entry)) {
                throw ClientFault.FORM_INCOMPLETE.exception(entry + " is not " + what + ".", remedy);
            }
        }
        return entries;
    }
}
