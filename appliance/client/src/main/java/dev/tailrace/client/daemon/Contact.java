package dev.tailrace.client.daemon;

import dev.tailrace.api.Route;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Member;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log when contact with the appliance is lost or made: once for each change, not for each call. */
public final class Contact {
    private static final Logger LOG = LoggerFactory.getLogger(Contact.class);

    private final Member member;
    private final Identity identity;
    private final Set<String> failingRoutes = new HashSet<>();

    /** Since contact was lost. A bad link fails in one way and another for as long as it lasts. */
    private final Set<String> loggedCodes = new HashSet<>();

    private boolean inTouch;

    public Contact(Member member, Identity identity) {
        this.member = member;
        this.identity = identity;
    }

    Member member() {
        return member;
    }

    synchronized void succeeded(Route<?, ?> route) {
        failingRoutes.remove(route.id());
        if (!inTouch && failingRoutes.isEmpty()) {
            loggedCodes.clear();
            inTouch = true;
            LOG.info("Working for {} as {}.", identity.appliance(), identity.name());
        }
    }

    synchronized void failed(Route<?, ?> route, Fault fault) {
        inTouch = false;
        failingRoutes.add(route.id());
        if (!loggedCodes.add(fault.code())) {
            return;
        }
        if (fault.is(member.notApproved())) {
            LOG.info(
                    "Waiting for approval. Check that the appliance shows the fingerprint {}, then run: tailrace {} approve {}",
                    identity.fingerprint(),
                    member.noun(),
                    identity.name());
        } else {
            LOG.warn("The {} carries on as it was last told, and keeps trying. {}", member.noun(), fault);
        }
    }
}
