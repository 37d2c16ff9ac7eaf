package dev.tailrace.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.threads.Scheduler;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
    /** What the JVM makes of -Xmx512m. */
    private final Memory memory = new Memory(509L << 20, Scheduler.SYSTEM);

    @Test
    void halfAGigabyteAdmitsFiftyPipelines() {
        IntStream.range(0, 49).forEach(index -> memory.reserve("p" + index, 1, 10));

        assertThat(memory.refusal("last", 1, 10)).isEmpty();
        assertThat(memory.refusal("last", 1, 5000)).isPresent();
    }

    @Test
    void aPipelineIsRefusedOnlyWhileOthersTakeItsRoom() {
        memory.reserve("one", 2, 5000);
        memory.reserve("one", 2, 5000);

        assertThatThrownBy(() -> memory.reserve("two", 1, 5000))
                .isInstanceOfSatisfying(
                        FaultException.class, e -> assertThat(e.fault().code()).isEqualTo("PIPELINE_DOES_NOT_FIT"));
        memory.release("one");
        assertThat(memory.refusal("two", 1, 5000)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {11_000, 12_345, 100_000})
    void theHeapThatARefusalNamesIsEnough(int tables) {
        Matcher option = Pattern.compile("-Xmx(\\d+)m")
                .matcher(memory.refusal("p", 1, tables).orElseThrow().remedy());

        assertThat(option.find()).isTrue();
        assertThat(new Memory((Long.parseLong(option.group(1)) - 4) << 20, Scheduler.SYSTEM).refusal("p", 1, tables))
                .isEmpty();
    }
}
