package dev.tailrace.samples.jmh;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.engine.apply.FoldBenchmark;
import dev.tailrace.engine.spool.SpoolBenchmark;
import dev.tailrace.spi.changes.Row;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;

class BenchmarksTest {
    /** All but the boolean, which MySQL has as a number. */
    private static final int[] COMPARED = {0, 1, 2, 3, 4, 5, 7, 8, 9};

    @TestFactory
    Stream<DynamicTest> eachBenchmarkPutsOutTheChangesThatItsFiguresAreDividedBy() throws IOException {
        try (InputStream list = BenchmarkList.class.getResourceAsStream(BenchmarkList.BENCHMARK_LIST)) {
            List<BenchmarkListEntry> entries = BenchmarkList.readBenchmarkList(list);
            assertThat(entries).hasSize(8);
            return entries.stream().map(entry -> DynamicTest.dynamicTest(entry.getUsername(), () -> check(entry)));
        }
    }

    private static void check(BenchmarkListEntry entry) throws Exception {
        String method = entry.getUsername().substring(entry.getUserClassQName().length() + 1);
        ChangeBenchmark benchmark = Class.forName(entry.getUserClassQName())
                .asSubclass(ChangeBenchmark.class)
                .getConstructor()
                .newInstance();
        List<List<ByteBuffer>> rows = new ArrayList<>();
        benchmark.observe(row -> rows.add(values(row)));

        benchmark.getClass().getMethod(method).invoke(benchmark);
        if (benchmark instanceof SpoolBenchmark spool) {
            if (method.equals("append")) {
                spool.readAppended();
            }
            spool.close();
        }

        int claimed = entry.getOperationsPerInvocation().get();
        boolean updates = method.equals("updates");
        Stream<Order> orders = IntStream.range(0, claimed).mapToObj(updates ? Order::updated : Order::inserted);
        if (updates && benchmark instanceof FoldBenchmark) {
            orders = orders.skip(claimed - Order.UPDATED_KEYS).sorted(comparingLong(Order::id));
        }
        List<Order> expected = orders.toList();
        assertThat(rows.size()).isEqualTo(expected.size());
        for (int index = 0; index < rows.size(); index++) {
            assertThat(rows.get(index))
                    .as("row %d", index)
                    .isEqualTo(values(expected.get(index).row()));
        }
    }

    private static List<ByteBuffer> values(Row row) {
        return Arrays.stream(COMPARED)
                .mapToObj(column -> ByteBuffer.wrap(Arrays.copyOfRange(
                        row.bytes(), row.valueOffset(column), row.valueOffset(column) + row.valueLength(column))))
                .toList();
    }
}
