package dev.tailrace.api.alerts;

import org.jspecify.annotations.Nullable;

/**
 * What a webhook is sent.
 *
 * @param format 1
 * @param text one line, which chat services show; it holds names and a code alone
 * @param alert absent in a test
 */
public record AlertNotice(int format, String text, @Nullable Alert alert) {}
