package dev.tailrace.appliance.brokers;

import dev.tailrace.api.brokers.AddressRange;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.brokers.BrokerReport;
import dev.tailrace.appliance.agents.AgentMachine;
import dev.tailrace.appliance.store.Sql;
import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A source's host as one agent sees it.
 *
 * @param name in lower case, or an IP address in its one spelling
 * @param addresses what the name last stood for on that agent
 */
record SourceHost(String name, List<String> addresses, AgentMachine agent) {
    /** An agent that has yet to join is on no machine. */
    static SourceHost of(Sql sql, String agent, String host) {
        String name = spell(host);
        List<String> addresses = isAddress(name)
                ? List.of(name)
                : sql.first(
                                "SELECT addresses FROM resolved_hosts WHERE agent = ? AND host = ?",
                                row -> AgentMachine.split(row.text("addresses")),
                                agent,
                                name)
                        .orElse(List.of());
        return new SourceHost(name, addresses, AgentMachine.find(sql, agent).orElse(new AgentMachine("", List.of())));
    }

    SourceHost seenFrom(AgentMachine other) {
        return new SourceHost(name, addresses, other);
    }

    /** Returns whether that is news. */
    boolean remember(Sql sql, String agentName, List<String> resolved) {
        List<String> sorted = AgentMachine.canonical(resolved).stream().sorted().toList();
        // A name server that is away must not take a running pipeline's broker from it.
        if (sorted.isEmpty()
                || sorted.equals(addresses)
                || AgentMachine.find(sql, agentName).isEmpty()) {
            return false;
        }
        sql.update(
                "MERGE INTO resolved_hosts (agent, host, addresses) KEY (agent, host) VALUES (?, ?, ?)",
                agentName,
                name,
                String.join(" ", sorted));
        return true;
    }

    /** Whether the agent's resolver could say anything that its spelling does not. */
    boolean needsResolving(List<StoredBroker> brokers) {
        SourceHost asSpelled = new SourceHost(name, List.of(), agent);
        return !isAddress(name)
                && !asSpelled.isAgentMachine()
                && brokers.stream().noneMatch(asSpelled::isHomeOf);
    }

    boolean isAgentMachine() {
        return name.equals("localhost")
                || isNameOf(agent.host())
                || !Collections.disjoint(addresses, agent.addresses())
                || addresses.stream()
                        .flatMap(address -> AddressRange.literal(address).stream())
                        .anyMatch(InetAddress::isLoopbackAddress);
    }

    boolean isHomeOf(StoredBroker broker) {
        // By name: machines that have nothing to do with each other share addresses, such as that of a container
        // bridge.
        if (isAgentMachine()) {
            return sharesAgentMachine(broker);
        }
        return isNameOf(broker.host())
                || !Collections.disjoint(addresses, broker.addresses())
                || Optional.ofNullable(broker.dialAddress())
                        .flatMap(BrokerAddress::parse)
                        .filter(dial -> spell(dial.host()).equals(name))
                        .isPresent();
    }

    /** The user's address; else the one that the broker has bound; else the way that the agent takes to its machine. */
    BrokerAddress dial(StoredBroker broker) {
        Optional<BrokerAddress> chosen =
                Optional.ofNullable(broker.dialAddress()).flatMap(BrokerAddress::parse);
        Optional<BrokerAddress> listen =
                Optional.ofNullable(broker.report()).map(BrokerReport::listen).flatMap(BrokerAddress::parse);
        int port = listen.map(BrokerAddress::port).orElse(BrokerAddress.DEFAULT_PORT);
        return chosen.or(() -> listen.filter(bound -> !bound.isWildcard())).orElseGet(() -> {
            if (sharesAgentMachine(broker)) {
                return new BrokerAddress("127.0.0.1", port);
            }
            return new BrokerAddress(isHomeOf(broker) ? name : broker.host(), port);
        });
    }

    private boolean sharesAgentMachine(StoredBroker broker) {
        return broker.host().equalsIgnoreCase(agent.host());
    }

    /** A machine often knows only the first label of its name. Two full names must agree throughout. */
    private boolean isNameOf(String machine) {
        String other = spell(machine);
        return name.equals(other)
                || (!isAddress(name)
                        && (firstLabel(name).equals(other) || firstLabel(other).equals(name)));
    }

    private static String firstLabel(String host) {
        return host.replaceFirst("\\..*", "");
    }

    private static boolean isAddress(String host) {
        return AddressRange.literal(host).isPresent();
    }

    private static String spell(String host) {
        String bare = host.strip().replaceAll("^\\[(.*)]$", "$1").replaceAll("\\.$", "");
        return AddressRange.literal(bare).map(InetAddress::getHostAddress).orElse(bare.toLowerCase(Locale.ROOT));
    }
}
