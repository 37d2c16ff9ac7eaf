package dev.tailrace.api.users;

import java.util.List;

/** Users, by email. */
public record UserList(List<UserView> users) {}
