package dev.tailrace.api.users;

import dev.tailrace.api.engines.Secret;

/** An API token with its secret, which is shown this once. */
public record NewToken(TokenView token, Secret secret) {}
