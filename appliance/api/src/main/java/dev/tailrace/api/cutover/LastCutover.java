package dev.tailrace.api.cutover;

import org.jspecify.annotations.Nullable;

/**
 * A pipeline's running or latest cut-over.
 *
 * @param cutover absent when it has had none
 */
public record LastCutover(@Nullable Cutover cutover) {}
