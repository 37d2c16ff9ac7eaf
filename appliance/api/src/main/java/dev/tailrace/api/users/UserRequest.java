package dev.tailrace.api.users;

/** A user to add. */
public record UserRequest(String email, UserRole role) {}
