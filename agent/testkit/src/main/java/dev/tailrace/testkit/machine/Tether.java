package dev.tailrace.testkit.machine;

import java.io.IOException;
import java.io.OutputStream;

/** Kills a process when this JVM ends in a way that runs no {@link Cleanup}, such as SIGKILL. It does nothing on Windows. */
public final class Tether {
    private Tether() {}

    /** A shell waits for the line that says that the process has ended. If its input ends first, so has this JVM. */
    public static void tie(ProcessHandle process) {
        if (Machine.WINDOWS) {
            return;
        }
        Process shell = Processes.shell("trap '' HUP INT QUIT TERM; read -r ended || kill -s KILL " + process.pid());
        var unused = process.onExit().thenRun(() -> {
            try (OutputStream input = shell.getOutputStream()) {
                input.write('\n');
            } catch (IOException e) {
                // The shell is gone too.
            }
        });
    }
}
