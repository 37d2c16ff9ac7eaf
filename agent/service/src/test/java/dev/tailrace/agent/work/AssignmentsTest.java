package dev.tailrace.agent.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.agent.Examples;
import dev.tailrace.agent.storage.Assigned;
import dev.tailrace.agent.storage.AssignmentStore;
import dev.tailrace.agent.storage.DataFolder;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.engine.threads.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssignmentsTest {
    private static final Assigned RUN = new Assigned(List.of(Examples.assignment(Assignment.Goal.RUN)), Set.of());
    private static final Assigned PAUSE = new Assigned(List.of(Examples.assignment(Assignment.Goal.PAUSE)), Set.of());
    private static final Assigned NONE = new Assigned(List.of(), Set.of());

    @TempDir
    Path root;

    private final List<Assigned> assigned = new ArrayList<>();
    private DataFolder folder;
    private AssignmentStore store;
    private Assignments assignments;

    @BeforeEach
    void open() {
        folder = DataFolder.open(root);
        store = new AssignmentStore(folder);
        assignments = new Assignments(store, new Lease(Scheduler.SYSTEM), assigned::add);
    }

    @AfterEach
    void close() {
        folder.close();
    }

    @Test
    void storedAssignmentsRunAtOnceAndOnlyChangesFollow() {
        store.save(RUN);
        assignments.resume();
        assertThat(assigned).containsExactly(RUN);

        assignments.update("1", RUN);
        assignments.update("1", PAUSE);
        assertThat(assigned).containsExactly(RUN, PAUSE);
        assertThat(store.load()).contains(PAUSE);
    }

    @Test
    void aMissingOrDamagedCopyIsNotTakenForAnEmptyList() throws IOException {
        assignments.resume();
        Files.write(root.resolve("assignments"), new byte[] {1, 2, 3});
        assignments.resume();
        assertThat(assigned).isEmpty();

        assignments.update("1", NONE);
        assertThat(assigned).containsExactly(NONE);
    }

    @Test
    void aCopyThatCannotBeWrittenHoldsNothingUpAndIsWrittenLater() throws IOException {
        Path obstacle = Files.createDirectories(root.resolve("assignments/obstacle"));
        assignments.update("1", PAUSE);
        assertThat(assigned).containsExactly(PAUSE);

        Files.delete(obstacle);
        Files.delete(obstacle.getParent());
        assignments.update("1", PAUSE);
        assertThat(store.load()).contains(PAUSE);
    }
}
