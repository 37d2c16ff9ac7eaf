package dev.tailrace.client.files;

import dev.tailrace.api.InputLimits;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.FaultException;

/** Something wrong on one line of a file. Its words never hold text that may be a password. */
final class Mistake extends RuntimeException {
    private final int line;
    private final String what;
    private final String remedy;

    Mistake(int line, String what, String remedy) {
        super(what);
        this.line = line;
        this.what = what;
        this.remedy = remedy;
    }

    static Mistake nestedTooDeeply(int line) {
        return new Mistake(
                line,
                "this is nested too deeply, past " + InputLimits.NESTING + " levels",
                "Check the brackets and the indentation.");
    }

    FaultException in(String origin, FaultCode code) {
        return code.exception(origin + ", line " + line + ": " + what + ".", remedy);
    }
}
