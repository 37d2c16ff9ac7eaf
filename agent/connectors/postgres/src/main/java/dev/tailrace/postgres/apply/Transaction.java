package dev.tailrace.postgres.apply;

import dev.tailrace.postgres.wire.Command;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.postgres.wire.Parameters;
import java.util.function.Supplier;

/** The open transaction of a session, begun by its first write. */
final class Transaction {
    private static final Command BEGIN = new Command("BEGIN", "beginning a transaction");
    private static final Command COMMIT = new Command("COMMIT", "committing");

    private final Conversation conversation;
    private boolean open;

    Transaction(Conversation conversation) {
        this.conversation = conversation;
    }

    /** The conversation, inside the transaction. */
    Conversation in() {
        if (!open) {
            open = true;
            conversation.send(BEGIN, Parameters.NONE, Conversation.ANY);
        }
        return conversation;
    }

    /** The conversation as it is, for a read that should not leave the session idle in a transaction. */
    Conversation inIfOpen() {
        return conversation;
    }

    /** Every count is checked before the commit is sent. */
    void commit() {
        in().settle();
        conversation.send(COMMIT, Parameters.NONE, Conversation.ANY);
        conversation.settle();
        open = false;
    }

    /** Does some work, and undoes that alone. */
    <T> T tentatively(Supplier<T> work) {
        boolean wasOpen = open;
        in().sendOnce("SAVEPOINT tentative", "setting a savepoint");
        conversation.settle();
        try {
            return work.get();
        } finally {
            open = wasOpen;
            conversation.sendOnce(wasOpen ? "ROLLBACK TO tentative" : "ROLLBACK", "rolling back");
            conversation.settle();
        }
    }

    void rollback() {
        open = false;
        conversation.rollback();
    }
}
