package dev.tailrace.appliance.agents;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.appliance.audit.AuditLog;
import dev.tailrace.appliance.audit.Deed;
import dev.tailrace.appliance.certificates.CertificateAuthority;
import dev.tailrace.appliance.certificates.CertificateRequests;
import dev.tailrace.appliance.certificates.Certificates;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.releases.Versions;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import dev.tailrace.appliance.users.Tokens;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Join codes, their exchange for a certificate, and its renewal. */
public final class Enrolments {
    private static final Logger LOG = LoggerFactory.getLogger(Enrolments.class);
    private static final Duration CODE_LIFE = Duration.ofMinutes(15);

    private final Store store;
    private final CertificateAuthority authority;
    private final Versions versions;
    private final AuditLog audit;
    private final @Nullable Integer port;
    private final InstantSource clock;

    /** {@code port} is where members dial, if people have another. */
    public Enrolments(
            Store store,
            CertificateAuthority authority,
            Versions versions,
            AuditLog audit,
            @Nullable Integer port,
            InstantSource clock) {
        this.store = store;
        this.authority = authority;
        this.versions = versions;
        this.audit = audit;
        this.port = port;
        this.clock = clock;
    }

    public void bind(
            Router router,
            Roster roster,
            Route<Empty, JoinCode> createCode,
            Route<EnrolmentRequest, Enrolment> enrol,
            Route<Empty, Enrolment> renew) {
        router.bind(createCode, call -> createCode(roster, call));
        router.bind(enrol, call -> enrol(roster, enrol, call));
        router.bind(renew, call -> store.write(sql -> renew(sql, roster, call.caller())));
    }

    /** The key stays, and with it the fingerprint by which others know the member. */
    private Enrolment renew(Sql sql, Roster roster, Caller member) {
        X509Certificate held = roster.certificateOf(sql, member.name())
                .map(Enrolments::parse)
                .filter(certificate -> Certificates.keyFingerprint(certificate).equals(member.credential()))
                .orElseThrow(() -> Names.notFound(roster.kind(), member.name()));
        X509Certificate next =
                authority.issueToMember(roster.kind(), member.name(), held.getPublicKey(), clock.instant());
        roster.renew(sql, member.name(), next);
        LOG.info("The certificate of {} {} was renewed.", roster.kind(), member.name());
        return new Enrolment(Certificates.pem(next));
    }

    private JoinCode createCode(Roster roster, Call<Empty> call) {
        String code = "tr1." + Tokens.random() + "." + Certificates.pin(authority.certificate());
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        Instant expiry = now.plus(CODE_LIFE);
        store.change(sql -> {
            sql.update("DELETE FROM join_codes WHERE expires_at <= ?", now);
            sql.update(
                    "INSERT INTO join_codes (code_hash, kind, expires_at) VALUES (?, ?, ?)",
                    Tokens.hash(code),
                    roster.kind(),
                    expiry);
        });
        LOG.info("{} made a join code for {}s.", call.caller().name(), roster.kind());
        return new JoinCode(new Secret(code), expiry, port);
    }

    private Enrolment enrol(Roster roster, Route<?, ?> route, Call<EnrolmentRequest> call) {
        EnrolmentRequest request = call.body();
        if (!Names.isValid(request.name())) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    Names.quote(request.name()) + " cannot be the " + roster.kind() + "'s name.", Names.RULE);
        }
        PublicKey key = CertificateRequests.provenKey(request.certificateRequest());
        return store.write(sql -> {
            Optional<String> held = roster.certificateOf(sql, request.name());
            if (held.isPresent()
                    && Arrays.equals(parse(held.get()).getPublicKey().getEncoded(), key.getEncoded())) {
                return new Enrolment(held.get());
            }
            // The code comes first, so that a stranger learns no names. A refusal after it rolls back, and keeps the
            // code.
            spend(sql, roster.kind(), request.joinCode());
            versions.requireMayJoin(roster.kind(), request.version());
            if (held.isPresent()) {
                throw roster.nameTaken(request.name());
            }
            LOG.info("The {} {} joins from {}, and waits for approval.", roster.kind(), request.name(), call.address());
            X509Certificate certificate = authority.issueToMember(roster.kind(), request.name(), key, clock.instant());
            roster.add(sql, request, certificate);
            var deed = new Deed(route.id(), request.name(), Certificates.keyFingerprint(certificate));
            audit.add(sql, new Caller("a join code's holder", ""), call.address(), deed, AuditEntry.DONE);
            return new Enrolment(Certificates.pem(certificate));
        });
    }

    private void spend(Sql sql, String kind, Secret code) {
        String hash = Tokens.hash(code.reveal().strip());
        if (sql.update(
                        "DELETE FROM join_codes WHERE code_hash = ? AND kind = ? AND expires_at > ?",
                        hash,
                        kind,
                        clock.instant())
                == 0) {
            throw ApplianceFault.JOIN_CODE_REFUSED.exception(
                    "The join code is mistyped, used, older than 15 minutes or not for " + kind + "s.",
                    "Make a new one with tailrace " + kind + " join-code.");
        }
    }

    private static X509Certificate parse(String certificate) {
        try {
            return Certificates.parse(certificate);
        } catch (CertificateException e) {
            throw new IllegalStateException(e);
        }
    }
}
