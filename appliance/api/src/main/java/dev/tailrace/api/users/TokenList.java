package dev.tailrace.api.users;

import java.util.List;

/** API tokens, by name. */
public record TokenList(List<TokenView> tokens) {}
