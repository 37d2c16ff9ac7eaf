package dev.tailrace.cli.command;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.cli.terminal.Terminal;
import picocli.CommandLine.Option;

/** The {@code --yes} option of every command that destroys something. */
public final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    private boolean yes;

    public boolean given() {
        return yes;
    }

    /** For what only makes a target as its source is. A person is asked, and a script is taken at its word. */
    public void askAPerson(Terminal terminal, String consequence) {
        if (terminal.interactive()) {
            require(terminal, consequence);
        }
    }

    /**
     * Returns only when the user has agreed.
     *
     * @param consequence what will happen, as a sentence
     */
    public void require(Terminal terminal, String consequence) {
        if (yes) {
            return;
        }
        if (!terminal.interactive()) {
            throw ClientFault.NOT_CONFIRMED.exception(
                    consequence + " There is no terminal to ask on, so nothing was done.", "Pass --yes to confirm.");
        }
        terminal.note(consequence);
        if (!terminal.agrees("Go on?")) {
            throw ClientFault.NOT_CONFIRMED.exception("Nothing was done.", "Answer y, or pass --yes, to confirm.");
        }
    }
}
