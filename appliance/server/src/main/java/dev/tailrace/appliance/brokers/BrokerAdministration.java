package dev.tailrace.appliance.brokers;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.agents.AgentView.Standing;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.brokers.BrokerApproval;
import dev.tailrace.api.brokers.BrokerList;
import dev.tailrace.api.brokers.BrokerLookup;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.brokers.DialRequest;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.agents.AgentMachine;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.DialAddress;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What users do with brokers. */
public final class BrokerAdministration {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerAdministration.class);
    private static final Pattern HOST = Pattern.compile("[^\\p{Cc}]{1,255}");

    private final Store store;
    private final Brokers brokers;
    private final BrokerFinder finder;
    private final AgentWatch watch;
    private final Function<Sql, Map<String, BrokerLookupRequest>> needs;

    /** {@code needs} gives what each pipeline that reads through a broker is looking for, by the pipeline's name. */
    public BrokerAdministration(
            Store store,
            Brokers brokers,
            BrokerFinder finder,
            AgentWatch watch,
            Function<Sql, Map<String, BrokerLookupRequest>> needs) {
        this.store = store;
        this.brokers = brokers;
        this.finder = finder;
        this.watch = watch;
        this.needs = needs;
    }

    public void bind(Router router) {
        router.bind(BrokerRoutes.LIST, call -> new BrokerList(store.read(this::views)));
        router.bind(BrokerRoutes.APPROVE, this::approve);
        router.bind(
                BrokerRoutes.REVOKE,
                call -> change(call, "revoked", (sql, broker) -> setStanding(sql, broker, Standing.REVOKED)));
        router.bind(BrokerRoutes.SET_DIAL_ADDRESS, this::setDialAddress);
        router.bindAction(BrokerRoutes.REMOVE, this::remove);
        router.bindWaiting(BrokerRoutes.LOOK_UP, call -> lookUp(call.body()));
    }

    /** By name. */
    public List<BrokerView> views(Sql sql) {
        List<StoredBroker> all = StoredBroker.all(sql);
        Map<String, List<String>> users = all.isEmpty() ? Map.of() : users(sql);
        return all.stream().map(broker -> view(broker, users)).toList();
    }

    private BrokerView approve(Call<BrokerApproval> call) {
        String seen = call.body().fingerprint();
        return change(call, "approved", (sql, broker) -> {
            if (broker.standing() == Standing.REVOKED) {
                throw new FaultException(broker.whyBarred().orElseThrow());
            }
            if (seen != null && !digits(seen).equalsIgnoreCase(digits(broker.fingerprint()))) {
                throw BrokerFault.BROKER_FINGERPRINT_DIFFERS.exception("Broker " + broker.name()
                        + " has the fingerprint " + broker.fingerprint() + ", which is not the one given.");
            }
            setStanding(sql, broker, Standing.APPROVED);
        });
    }

    private BrokerView setDialAddress(Call<DialRequest> call) {
        String address = DialAddress.of(call.body().address(), BrokerAddress.DEFAULT_PORT);
        return change(
                call,
                "changed the dial address of",
                (sql, broker) ->
                        sql.update("UPDATE brokers SET dial_address = ? WHERE name = ?", address, broker.name()));
    }

    private void remove(Call<Empty> call) {
        String name = call.name();
        store.change(sql -> {
            List<String> pipelines = users(sql).get(require(sql, name).name());
            if (pipelines != null) {
                throw ApplianceFault.STILL_IN_USE.exception(
                        "Broker " + name + " is used by " + String.join(", ", pipelines) + ".",
                        "Change or delete those pipelines first. To shut the broker out now, revoke it.");
            }
            sql.update("DELETE FROM brokers WHERE name = ?", name);
        });
        LOG.info("{} removed broker {}.", call.caller().name(), name);
        watch.brokersChanged();
    }

    private CompletableFuture<BrokerLookup> lookUp(BrokerLookupRequest request) {
        if (request.host().isBlank() || !HOST.matcher(request.host()).matches()) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    Names.quote(request.host()) + " is not a host.", "Give the source's host.");
        }
        if (store.read(sql -> AgentMachine.find(sql, request.agent())).isEmpty()) {
            throw Names.notFound("agent", request.agent());
        }
        return finder.resolveHost(request).thenApply(done -> store.read(sql -> describe(sql, request)));
    }

    private BrokerLookup describe(Sql sql, BrokerLookupRequest request) {
        BrokerFinder.Found found = finder.find(sql, request);
        boolean local = found.host().isAgentMachine();
        Optional<BrokerAddress> dial = found.broker().map(found.host()::dial);
        List<String> from = found.callerAddresses();
        if (found.broker().isEmpty()) {
            return new BrokerLookup(null, BrokerFinder.notRegistered(request), List.of(), null, local, from);
        }
        StoredBroker broker = found.broker().get();
        BrokerView view = view(broker, users(sql));
        List<Fault> warnings = new ArrayList<>(view.warnings());
        if (broker.report() != null) {
            warnings.addAll(doubts(broker, request, from));
        }
        return new BrokerLookup(view, view.fault(), warnings, dial.orElseThrow().toString(), local, from);
    }

    /** Only warnings, because the appliance sees neither the address translation on the way nor the links on the host. */
    private static List<Fault> doubts(StoredBroker broker, BrokerLookupRequest request, List<String> from) {
        List<Fault> doubts = new ArrayList<>();
        if (!from.isEmpty() && !broker.allowsAny(from)) {
            doubts.add(broker.refuses(request.agent(), from));
        }
        String folder = request.logPath();
        if (folder != null && !broker.seemsToServe(folder)) {
            doubts.add(BrokerFault.BROKER_PATH_REFUSED.fault(
                    Names.quote(folder) + " is not among the folders of broker " + broker.name() + "."));
        }
        return doubts;
    }

    private BrokerView change(Call<?> call, String verb, BiConsumer<Sql, StoredBroker> change) {
        BrokerView view = store.write(sql -> {
            change.accept(sql, require(sql, call.name()));
            return view(require(sql, call.name()), users(sql));
        });
        LOG.info("{} {} broker {}.", call.caller().name(), verb, call.name());
        watch.brokersChanged();
        return view;
    }

    private BrokerView view(StoredBroker broker, Map<String, List<String>> users) {
        return brokers.view(broker, users.getOrDefault(broker.name(), List.of()));
    }

    /** Pipelines' names, by that of their broker. */
    private Map<String, List<String>> users(Sql sql) {
        Map<String, List<String>> users = new HashMap<>();
        needs.apply(sql)
                .forEach((pipeline, need) -> finder.find(sql, need)
                        .broker()
                        .ifPresent(broker -> users.computeIfAbsent(broker.name(), any -> new ArrayList<>())
                                .add(pipeline)));
        return users;
    }

    private static void setStanding(Sql sql, StoredBroker broker, Standing standing) {
        sql.update("UPDATE brokers SET standing = ? WHERE name = ?", standing, broker.name());
    }

    private static String digits(String fingerprint) {
        return fingerprint.replaceAll("[:\\s]", "");
    }

    private static StoredBroker require(Sql sql, String name) {
        return StoredBroker.find(sql, name).orElseThrow(() -> Names.notFound("broker", name));
    }
}
