package dev.tailrace.api;

import dev.tailrace.api.users.UserRole;
import java.util.Optional;

/**
 * One operation of the API. The server binds it, the client calls it and the OpenAPI description is made from it.
 *
 * @param path may hold one {@code {name}} segment
 * @param request the body's type, or {@link Empty} when there is none
 */
public record Route<Q, R>(
        String id, Method method, String path, Access access, Class<Q> request, Class<R> response, String summary) {

    public enum Method {
        GET,
        POST,
        PUT,
        DELETE
    }

    /** Who may call a route. */
    public enum Access {
        ANYONE,
        /** Any person, by bearer token, even one whose password is temporary. */
        SIGNED_IN,
        /** A person with at least this {@link UserRole}, and likewise the next two. */
        VIEWER,
        OPERATOR,
        ADMIN,
        /** An approved agent, by client certificate. */
        AGENT,
        /** A broker that has joined and is not revoked, by client certificate. */
        BROKER;

        /** The least role that a person needs; empty when the route is not one for people. */
        public Optional<UserRole> role() {
            return switch (this) {
                case SIGNED_IN, VIEWER -> Optional.of(UserRole.VIEWER);
                case OPERATOR -> Optional.of(UserRole.OPERATOR);
                case ADMIN -> Optional.of(UserRole.ADMIN);
                case ANYONE, AGENT, BROKER -> Optional.empty();
            };
        }
    }
}
