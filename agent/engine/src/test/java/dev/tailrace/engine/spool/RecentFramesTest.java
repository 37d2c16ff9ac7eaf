package dev.tailrace.engine.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.memory.Buffers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentFramesTest {
    @Test
    void withLittleMemoryItKeepsTheNewest() {
        RecentFrames recent = new RecentFrames(new Buffers(4L * Frame.BUFFER_BYTES));
        Frame frame = new Frame();
        frame.body().extend(Frame.BYTES);

        IntStream.range(0, 100).forEach(offset -> recent.add(1, offset, offset + 1, frame));

        assertThat(recent.copy(1, 99, new Frame())).isEqualTo(100);
        assertThat(recent.copy(1, 0, new Frame())).isEqualTo(-1);
    }
}
