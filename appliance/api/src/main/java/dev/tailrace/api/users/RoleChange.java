package dev.tailrace.api.users;

/** A user's new role. */
public record RoleChange(UserRole role) {}
