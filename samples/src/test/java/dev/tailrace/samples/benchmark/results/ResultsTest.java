package dev.tailrace.samples.benchmark.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class ResultsTest {
    private final Results results = new Results("2 cores <of> A & B");

    @Test
    void takesTheMedianOfEachFigureByItself() {
        assertThat(Lap.median(List.of(lap("a", 9, 2), lap("a", 1, 3), lap("a", 2, 7))))
                .isEqualTo(lap("a", 2, 3));
        assertThat(Lap.median(List.of(lap("a", 4, 1), lap("a", 1, 2)))).isEqualTo(lap("a", 2.5, 1.5));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "100, 99", "101, 100", "10000, 9900"})
    void aPercentileIsAValueThatWasMeasured(int count, double expected) {
        assertThat(new Samples(IntStream.rangeClosed(1, count).asDoubleStream()).percentile(99))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "1.69, 1.7, 2.5, floor missed",
        "1.7, 1.7, 2.5, floor met",
        "2.5, 1.7, 2.5, goal met",
        "21, 20, 5, floor missed",
        "6, 20, 5, floor met",
        "4, 20, 5, goal met"
    })
    void aFigureIsPrintedAsItIsBesideItsVerdict(double value, double floor, double goal, String verdict) {
        results.add("speed", value, Figure.Unit.TIMES, new Figure.Bar(floor, goal));

        assertThat(Tables.of(results))
                .containsPattern(String.format(Locale.ROOT, "speed +\\| %.2f× .*\\| %s", value, verdict));
    }

    @Test
    void theChartsBarsAreInProportionToTheRates() throws Exception {
        results.add(new Heat("PostgreSQL", "oltp", "", List.of(lap("tailrace", 1, 0), lap("subscription", 2, 0))));

        NodeList boxes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.of(results))))
                .getElementsByTagName("rect");

        assertThat(boxes.getLength()).isEqualTo(3);
        assertThat(width(boxes.item(1))).isPositive().isEqualTo(2 * width(boxes.item(2)));
    }

    private static double width(Node box) {
        return Double.parseDouble(box.getAttributes().getNamedItem("width").getNodeValue());
    }

    private static Lap lap(String peer, double seconds, double cpu) {
        return new Lap(peer, 100, seconds, Map.of("source", cpu), Map.of());
    }
}
