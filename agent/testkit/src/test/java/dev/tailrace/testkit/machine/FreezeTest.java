package dev.tailrace.testkit.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** It reads the state of a process from {@code /proc}. */
@EnabledOnOs(OS.LINUX)
class FreezeTest {
    @Test
    void aProcessAndItsChildStandStillUntilTheThaw() throws IOException {
        ProcessHandle parent =
                new ProcessBuilder("/bin/sh", "-c", "sleep 600 & wait").start().toHandle();
        try {
            Waiting.until("the child", () -> parent.children().count() == 1);
            List<ProcessHandle> both =
                    List.of(parent, parent.children().findAny().orElseThrow());

            try (Freeze freeze = Freeze.of(parent)) {
                Waiting.until("both to stop", () -> both.stream().allMatch(FreezeTest::isStopped));
            }

            assertThat(both).allMatch(ProcessHandle::isAlive).noneMatch(FreezeTest::isStopped);
        } finally {
            Processes.kill(parent);
        }
    }

    @Test
    void aJvmThatIsKilledLeavesNothingFrozenOrRunning() throws IOException {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Doomed.class.getName())
                .start();
        List<ProcessHandle> left = new ArrayList<>();
        try (Cleanup all = Cleanup.of(() -> left.forEach(ProcessHandle::destroyForcibly))) {
            left.add(jvm.toHandle());
            ProcessHandle frozen = next(jvm);
            ProcessHandle tied = next(jvm);
            left.addAll(List.of(frozen, tied));
            Waiting.until("the freeze", () -> isStopped(frozen));

            jvm.destroyForcibly();

            Waiting.until("the thaw and the kill", () -> !isStopped(frozen) && !tied.isAlive());
            assertThat(frozen.isAlive()).isTrue();
        }
    }

    private static ProcessHandle next(Process jvm) throws IOException {
        return ProcessHandle.of(Long.parseLong(jvm.inputReader(UTF_8).readLine()))
                .orElseThrow();
    }

    private static boolean isStopped(ProcessHandle process) {
        return Machine.read(Path.of("/proc", Long.toString(process.pid()), "status"))
                .contains("(stopped)");
    }

    static final class Doomed {
        private Doomed() {}

        public static void main(String[] arguments) throws IOException {
            ProcessHandle frozen = new ProcessBuilder("sleep", "600").start().toHandle();
            ProcessHandle tied = new ProcessBuilder("sleep", "600").start().toHandle();
            try (Freeze freeze = Freeze.of(frozen)) {
                Tether.tie(tied);
                System.out.println(frozen.pid());
                System.out.println(tied.pid());
                Waiting.sleep(Waiting.PATIENCE);
            }
        }
    }
}
