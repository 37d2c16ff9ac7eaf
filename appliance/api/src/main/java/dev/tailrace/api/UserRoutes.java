package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.ADMIN;
import static dev.tailrace.api.Route.Access.SIGNED_IN;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.DELETE;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;
import static dev.tailrace.api.Route.Method.PUT;

import dev.tailrace.api.audit.AuditPage;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.users.NewToken;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.api.users.RoleChange;
import dev.tailrace.api.users.TemporaryPassword;
import dev.tailrace.api.users.TokenList;
import dev.tailrace.api.users.TokenRequest;
import dev.tailrace.api.users.UserList;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.api.users.UserView;
import java.util.List;

/** The routes about people, their tokens and what they did. They are among {@link Routes#all}. */
public final class UserRoutes {
    public static final Route<Empty, UserView> WHO_AM_I = new Route<>(
            "whoAmI",
            GET,
            "/api/v1/session",
            SIGNED_IN,
            Empty.class,
            UserView.class,
            "The caller, with the role that it has by this token");
    public static final Route<PasswordChange, Empty> CHANGE_PASSWORD = new Route<>(
            "changePassword",
            PUT,
            "/api/v1/session/password",
            SIGNED_IN,
            PasswordChange.class,
            Empty.class,
            "Changes the caller's password, and ends its other sign-ins");
    public static final Route<Empty, UserList> LIST =
            new Route<>("listUsers", GET, "/api/v1/users", ADMIN, Empty.class, UserList.class, "All users");
    public static final Route<UserRequest, TemporaryPassword> ADD = new Route<>(
            "addUser",
            POST,
            "/api/v1/users",
            ADMIN,
            UserRequest.class,
            TemporaryPassword.class,
            "Adds a user, with a temporary password");
    public static final Route<RoleChange, UserView> SET_ROLE = new Route<>(
            "setRole",
            PUT,
            "/api/v1/users/{name}/role",
            ADMIN,
            RoleChange.class,
            UserView.class,
            "Changes a user's role, at once");
    public static final Route<Empty, TemporaryPassword> RESET_PASSWORD = new Route<>(
            "resetPassword",
            POST,
            "/api/v1/users/{name}/reset-password",
            ADMIN,
            Empty.class,
            TemporaryPassword.class,
            "Gives a user a temporary password, and ends its sign-ins and tokens");
    public static final Route<Empty, Empty> REMOVE = new Route<>(
            "removeUser",
            DELETE,
            "/api/v1/users/{name}",
            ADMIN,
            Empty.class,
            Empty.class,
            "Removes a user, with its sign-ins and tokens");
    public static final Route<Empty, TokenList> LIST_TOKENS = new Route<>(
            "listTokens",
            GET,
            "/api/v1/tokens",
            VIEWER,
            Empty.class,
            TokenList.class,
            "The caller's API tokens; for an admin, everyone's");
    public static final Route<TokenRequest, NewToken> CREATE_TOKEN = new Route<>(
            "createToken",
            POST,
            "/api/v1/tokens",
            VIEWER,
            TokenRequest.class,
            NewToken.class,
            "Makes an API token for the caller, who must have signed in by password");
    public static final Route<Empty, Empty> REVOKE_TOKEN = new Route<>(
            "revokeToken",
            DELETE,
            "/api/v1/tokens/{name}",
            VIEWER,
            Empty.class,
            Empty.class,
            "Ends one of the caller's API tokens; for an admin, anyone's");
    public static final Route<AuditQuery, AuditPage> SEARCH_AUDIT = new Route<>(
            "searchAudit",
            POST,
            "/api/v1/audit/search",
            ADMIN,
            AuditQuery.class,
            AuditPage.class,
            "Who did what, newest first");

    static final List<Route<?, ?>> ALL = List.of(
            WHO_AM_I,
            CHANGE_PASSWORD,
            LIST,
            ADD,
            SET_ROLE,
            RESET_PASSWORD,
            REMOVE,
            LIST_TOKENS,
            CREATE_TOKEN,
            REVOKE_TOKEN,
            SEARCH_AUDIT);

    private UserRoutes() {}
}
