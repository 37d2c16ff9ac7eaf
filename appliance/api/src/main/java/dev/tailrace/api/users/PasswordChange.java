package dev.tailrace.api.users;

import dev.tailrace.api.engines.Secret;

/** The caller's present password and the next. */
public record PasswordChange(Secret present, Secret next) {}
