package dev.tailrace.console.parts;

/** How something stands, in a line and a few sentences. */
public record Notice(Tone tone, String title, String detail) {}
