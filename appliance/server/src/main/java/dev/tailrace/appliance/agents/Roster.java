package dev.tailrace.appliance.agents;

import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.store.Sql;
import java.security.cert.X509Certificate;
import java.util.Optional;

/** The members of one kind, agents or brokers, as enrolment sees them. */
public interface Roster {
    /** As in the command {@code tailrace KIND list}. */
    String kind();

    /** The certificate, in PEM, of whoever holds a name. One that was revoked holds none. */
    Optional<String> certificateOf(Sql sql, String name);

    void renew(Sql sql, String name, X509Certificate certificate);

    FaultException nameTaken(String name);

    /** Adds a member that waits for approval. It takes the place of a revoked one of the same name. */
    void add(Sql sql, EnrolmentRequest request, X509Certificate certificate);
}
