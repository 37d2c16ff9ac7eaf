package dev.tailrace.api.audit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that was done, or tried.
 *
 * @param id rises with every entry
 * @param user a person's email, or words for another doer such as "the host"
 * @param token the name of the API token that was used
 * @param address the caller's; empty on the host
 * @param action a route's id, or the name of a command on the host
 * @param subject the name in the route's path, or of what was made
 * @param detail holds no secret and no row's value
 * @param outcome {@link #DONE}, {@link #UNFINISHED} or a fault's code
 */
public record AuditEntry(
        long id,
        Instant at,
        String user,
        @Nullable String token,
        String address,
        String action,
        String subject,
        String detail,
        String outcome) {
    public static final String DONE = "done";

    /** It is under way, or the appliance stopped before it had ended. */
    public static final String UNFINISHED = "unfinished";
}
