package dev.tailrace.client.enrolment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceCa;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.PinnedJoinCode;
import dev.tailrace.client.Proxies;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives an agent or a broker its identity. One that it has is replaced only after the appliance has refused it and issued another,
 * so no command line can cost a working one its place.
 */
public final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    private final MemberFolder folder;
    private final Member member;
    private final Invitation invitation;
    private final Host host;
    private final Proxies proxies;
    private final Duration patience;

    /** Joining an appliance that does not answer is tried for as long as {@code patience} lasts. */
    public Membership(MemberFolder folder, Invitation invitation, Host host, Proxies proxies, Duration patience) {
        this.folder = folder;
        this.member = folder.member();
        this.invitation = invitation;
        this.host = host;
        this.proxies = proxies;
        this.patience = patience;
    }

    /** The stored identity, for which the appliance is not asked; or else a new one. */
    public Identity identity() throws InterruptedException {
        Optional<Identity> stored = Identity.load(folder.identity());
        if (stored.isPresent()) {
            Identity identity = resume(stored.get());
            Instant end = identity.certificate().getNotAfter().toInstant();
            if (end.isAfter(Instant.now())) {
                return identity;
            }
            LOG.error(
                    "By this machine's clock, the certificate ended at {}. If so, revoke this {} and give it a new join code.",
                    end,
                    member.noun());
            return replace(identity).orElse(identity);
        }
        ApplianceAddress address = invitation.appliance();
        PinnedJoinCode code = invitation.code();
        if (address == null || code == null) {
            throw member.cannotJoin()
                    .exception("The " + member.noun() + " in " + folder.root() + " has not joined yet, and "
                            + (code == null ? "no join code" : "no --appliance") + " was given.");
        }
        return join(address, code, Objects.requireNonNullElseGet(invitation.name(), () -> host.memberName(member)));
    }

    /** As {@link #identity}, but with a new code it asks the appliance, and joins again if that refuses the stored one. */
    public Identity honouredIdentity() throws InterruptedException {
        Identity identity = identity();
        PinnedJoinCode code = invitation.code();
        if (code == null || digest(code).equals(identity.codeDigest())) {
            return identity;
        }
        try (ApplianceClient client = identity.connect(proxies)) {
            Identity renewed = identity.with(
                    Certificates.fromPem(client.call(member.renew()).certificate(), "the appliance's answer"));
            renewed.save(folder.identity());
            return renewed;
        } catch (FaultException e) {
            if (e.fault().is(member.revoked())) {
                return replace(identity).orElseThrow();
            }
            if (!e.fault().is(member.notApproved())) {
                throw e;
            }
        }
        return identity;
    }

    /** Joins again, if the invitation holds a code that has not been spent. */
    public Optional<Identity> replace(Identity revoked) throws InterruptedException {
        PinnedJoinCode code = invitation.code();
        if (code == null || digest(code).equals(revoked.codeDigest())) {
            return Optional.empty();
        }
        LOG.info("The appliance refuses this {}'s certificate. Joining again with the new code.", member.noun());
        return Optional.of(
                join(revoked.appliance(), code, Objects.requireNonNullElse(invitation.name(), revoked.name())));
    }

    private Identity resume(Identity stored) {
        PinnedJoinCode code = invitation.code();
        if (code != null && !code.caFingerprint().equals(Certificates.fingerprint(stored.ca()))) {
            throw member.joinedElsewhere()
                    .exception("The " + member.noun() + " in " + folder.root() + " has joined " + stored.appliance()
                            + ", and the join code is from an appliance with another CA.");
        }
        if (invitation.name() != null && !invitation.name().equals(stored.name())) {
            LOG.warn(
                    "This {} has joined as {}. It takes another name only when it joins again.",
                    member.noun(),
                    stored.name());
        }
        ApplianceAddress address = invitation.appliance();
        if (address == null || address.equals(stored.appliance())) {
            return stored;
        }
        LOG.info("The appliance's address is now {} instead of {}.", address, stored.appliance());
        Identity moved = stored.movedTo(address);
        moved.save(folder.identity());
        return moved;
    }

    private Identity join(ApplianceAddress address, PinnedJoinCode code, String name) throws InterruptedException {
        Application application = applicationFor(code);
        long began = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                Identity identity = enrol(address, code, name, application);
                identity.save(folder.identity());
                folder.application().delete();
                LOG.info("Joined {} as {}.", address, name);
                return identity;
            } catch (FaultException e) {
                if (e.fault().recovery() != Recovery.TRANSIENT || System.nanoTime() - began >= patience.toNanos()) {
                    throw e;
                }
                if (first) {
                    LOG.warn("{} Trying again for {} s.", e.fault(), patience.toSeconds());
                }
                Thread.sleep(RETRY_DELAY.toMillis());
            }
        }
    }

    private Application applicationFor(PinnedJoinCode code) {
        String digest = digest(code);
        return folder.application()
                .readJson(Application.class)
                .filter(earlier -> earlier.codeDigest().equals(digest))
                .orElseGet(() -> {
                    Application fresh = Application.create(digest);
                    folder.application().writeJson(fresh);
                    return fresh;
                });
    }

    private Identity enrol(ApplianceAddress address, PinnedJoinCode code, String name, Application application) {
        X509Certificate ca = ApplianceCa.pinned(address, proxies, code.caFingerprint());
        try (ApplianceClient client = ApplianceClient.anonymous(address, ca, proxies)) {
            Enrolment answer = client.call(
                    member.enrol(),
                    new EnrolmentRequest(
                            code.code(), name, host.name(), host.version(), application.certificateRequest()));
            return new Identity(
                    name,
                    address,
                    ca,
                    Application.decodeKey(application.key(), folder.application()),
                    Certificates.fromPem(answer.certificate(), "the appliance's answer"),
                    application.codeDigest());
        }
    }

    private static String digest(PinnedJoinCode code) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256")
                            .digest(code.code().reveal().getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
