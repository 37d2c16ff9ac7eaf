package dev.tailrace.cli.terminal;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.client.figures.Figures;

/** Prints values one to a line, which line up behind their labels. */
public final class Facts {
    private final Terminal terminal;
    private final int width;

    public Facts(Terminal terminal, String longestLabel) {
        this.terminal = terminal;
        this.width = longestLabel.length();
    }

    public void add(String label, String value) {
        terminal.result(label + " ".repeat(Math.max(0, width - label.length())) + "  " + value);
    }

    public void fault(String label, Fault fault) {
        add(label, fault.message() + " [" + fault.code() + "]");
        add("Remedy", fault.remedy());
    }

    /** The remark follows in brackets, unless it is empty. */
    public void bytes(String label, long bytes, String remark) {
        add(label, Figures.bytes(bytes) + (remark.isEmpty() ? "" : " (" + remark + ")"));
    }
}
