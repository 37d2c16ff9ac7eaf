package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;

/** Faults about people, their roles and their tokens. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum UserFault implements FaultCode {
    ROLE_TOO_LOW(
            OPERATOR,
            "The user's role, or the token's, does not allow that.",
            "Ask an admin to do it, or for a higher role."),
    PASSWORD_TEMPORARY(
            OPERATOR,
            "The user has signed in with a temporary password, which serves only to choose another.",
            "Choose one with tailrace password."),
    PASSWORD_REFUSED(
            OPERATOR,
            "The present password is wrong, or the new one is too short, too long or the same.",
            "Give the present password, and another of 8 to 1,024 characters."),
    EMAIL_INVALID(OPERATOR, "A user's name is an email address.", "Give one such as admin@example.com."),
    NAME_TAKEN(OPERATOR, "A user or a token has that name already.", "Choose another, or remove that one first."),
    LAST_ADMIN(OPERATOR, "The appliance would be left without an admin.", "Make another user an admin first."),
    PASSWORD_NEEDED_AGAIN(
            OPERATOR,
            "A stored password is sent only to the server and the user that it was given for.",
            "Give the password again with the change.");

    private final Explanation explanation;

    UserFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
