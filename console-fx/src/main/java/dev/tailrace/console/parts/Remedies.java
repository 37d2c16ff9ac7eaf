package dev.tailrace.console.parts;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Remedies as the console words them. The catalogue's are for the command line, and name a command or a flag where there is a control here. */
public final class Remedies {
    /** Each phrase, and what takes its place. Where one holds another, the longer comes first. */
    private static final List<Map.Entry<Pattern, String>> PHRASES = List.of(
            phrase(
                    "(Run|Create them with) tailrace pipeline prepare( \\S+)?, or apply the pipeline (again )?with --yes",
                    "Choose Prepare, under More"),
            phrase(
                    "To confirm that, apply the pipeline again with --yes",
                    "To confirm that, remove the target and add it again"),
            phrase("(Run:|Resume it with) tailrace pipeline resume \\S+ --target \\S+$", "Resume it under Targets."),
            phrase("Run tailrace pipeline pause \\S+ --target \\S+,", "Pause that target under Targets,"),
            phrase("(?<=End (it|that)) with tailrace pipeline stop.*", " with End dry run."),
            phrase("Run:? tailrace pipeline prepare( \\S+$)?", "Choose Prepare, under More"),
            phrase(
                    "Start the pipeline with --yes to empty them",
                    "Start the pipeline, and confirm that they are emptied"),
            phrase("Confirm it: pass --yes, or set confirmed in the request", "Do it again, and confirm it"),
            phrase("with tailrace pipeline save-raw-log", "with Save raw log, under More"),
            phrase("(?<=Start it) with tailrace pipeline start", ""),
            phrase("Run tailrace pipeline pause \\S+ first", "Pause it first"),
            phrase("with tailrace pipeline stop( [^\\s,.]\\S*?(?=[,.]?(\\s|$)))?", "with Stop"),
            phrase("with tailrace pipeline pause", "with Pause"),
            phrase("with --force", "ticking “Do not wait for the agent”"),
            phrase("use --force, which does not wait for the agent", "tick “Do not wait for the agent”"),
            phrase("with tailrace pipeline export", "with Export, under More"),
            phrase("with tailrace pipeline move", "with Move, under More"),
            phrase("with tailrace pipeline (add|remove)-tables( --yes)?", "under Tables"),
            phrase("with tailrace pipeline status", "on the pipeline's page"),
            phrase("See tailrace pipeline status", "See the pipeline's page"),
            phrase("Run tailrace pipeline compare", "Run a compare"),
            phrase("tailrace pipeline compare \\S+ --last", "the Compare tab"),
            phrase(
                    "with tailrace pipeline cutover NAME --last, or end it with --cancel",
                    "under Cut-over, or cancel it there"),
            phrase("Use --create-remaining or --script", "Have the cut-over create them, or use Script,"),
            phrase("name them with --accept", "tick them in the report"),
            phrase("a longer --timeout", "a longer time limit"),
            phrase("in tailrace pipeline schemas or on", "on"),
            phrase("tailrace pipeline schemas lists", "The Schemas page lists"),
            phrase("with tailrace (agent|broker) approve( \\S+(?=\\.$))?", "on the Agents page"),
            phrase(
                    "with tailrace agent relay( \\S+ --address \\S+?(?=[,.]?(\\s|$)))?",
                    "with Relay address, on the Agents page"),
            phrase("with tailrace agent test-link( \\S+ \\S+?(?=[,.]?(\\s|$)))?", "with Test link"),
            phrase("with tailrace agent unpair( \\S+(?=\\.$))?", "under Pairs, on the Agents page"),
            phrase("with tailrace agent pairs", "under Pairs, on the Agents page"),
            phrase("tailrace agent pairs lists", "Pairs, on the Agents page, lists"),
            phrase("with tailrace pipeline reverse( \\S+(?=\\.$))?", "with Reverse, under More"),
            phrase("tailrace pipeline reverse \\S+ starts it", "Reverse, under More, starts it"),
            phrase("tailrace pipeline move moves", "Move, under More, moves"),
            phrase("run tailrace agent take-over \\S+$", "choose Take over."),
            phrase(
                    "Run tailrace pipeline cutover (\\S+) --reverse",
                    "Cut $1 over, ticking “Leave a reverse pipeline running”"),
            phrase("Wait with tailrace pipeline wait (\\S+) --caught-up", "Wait until $1 has caught up"),
            phrase("with tailrace broker dial", "under Brokers, on the Agents page"),
            phrase("with tailrace connection list", "on the Connections page"),
            phrase("Name one with --agent", "Choose the agent"),
            phrase("try tailrace channel test", "test the channel"));

    private Remedies() {}

    /** With its code, by which the docs explain it. What the console itself refuses needs none. */
    public static String of(Fault fault) {
        String remedy = fault.remedy();
        if (fault.is(ClientFault.FORM_INCOMPLETE)) {
            return remedy;
        }
        for (Map.Entry<Pattern, String> phrase : PHRASES) {
            remedy = phrase.getKey().matcher(remedy).replaceAll(phrase.getValue());
        }
        return remedy + " [" + fault.code() + "]";
    }

    private static Map.Entry<Pattern, String> phrase(String command, String control) {
        return Map.entry(Pattern.compile(command), control);
    }
}
