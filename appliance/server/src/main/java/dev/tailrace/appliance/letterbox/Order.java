package dev.tailrace.appliance.letterbox;

import dev.tailrace.appliance.audit.Deed;
import dev.tailrace.appliance.users.NewUser;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a command on the host asks of the appliance. Its deed always goes into the audit log.
 *
 * @param admin one to let in
 * @param snapshot whether to leave a copy of the store beside the order
 */
public record Order(int format, Instant at, Deed deed, NewUser.@Nullable Hashed admin, boolean snapshot) {
    static final int FORMAT = 1;

    public static Order toRecord(Deed deed) {
        return new Order(FORMAT, Instant.now(), deed, null, false);
    }

    public static Order toSnapshot(Deed deed) {
        return new Order(FORMAT, Instant.now(), deed, null, true);
    }

    public static Order toLetIn(NewUser admin) {
        return new Order(FORMAT, Instant.now(), new Deed("reset-admin", admin.email(), ""), admin.hashed(), false);
    }
}
