package dev.tailrace.console.pipelines;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.pipelines.PipelineHistory;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.chart.LineChart;
import javafx.scene.chart.NumberAxis;
import javafx.scene.chart.XYChart;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Rate and lag over the last hour or day. Time in which the pipeline did not run is left blank. */
final class HistoryCharts {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

    private static final int TICKS = 4;

    /** How much is shown at most, and from what distance two samples are not joined; in seconds. */
    private enum Span {
        HOUR(3600, 30),
        DAY(86_400, 900);

        final long seconds;

        final long gap;

        Span(long seconds, long gap) {
            this.seconds = seconds;

            this.gap = gap;
        }
    }

    private final ObjectProperty<Span> span = new SimpleObjectProperty<>(Span.HOUR);
    private final LineChart<Number, Number> rate = chart("Changes a second", value -> Figures.count(value.longValue()));
    private final LineChart<Number, Number> lag =
            chart("Lag", value -> Figures.duration(Duration.ofMillis(value.longValue())));
    private final VBox root;

    HistoryCharts(PipelineModel model) {
        HBox spans =
                Controls.segments(span, List.of(Span.values()), each -> each == Span.HOUR ? "Last hour" : "Last day");
        Label none = Texts.label("Nothing yet: the charts fill while the pipeline runs.", Styles.TEXT_MUTED);
        root = Layout.column(
                Layout.row(
                        spans,
                        Layout.when(
                                model.history.value.map(history -> history.day().isEmpty()), none)),
                Layout.showing(model.history.fault, fault -> Banners.of(Tone.DANGER, fault)),
                Layout.evenly(card(rate), card(lag)));
        model.history.value.subscribe(this::draw);
        span.subscribe(() -> draw(model.history.value.get()));
    }

    Node root() {
        return root;
    }

    private void draw(@Nullable PipelineHistory history) {
        Span shown = span.get();
        List<PipelineHistory.Sample> samples =
                history == null ? List.of() : shown == Span.HOUR ? history.hour() : history.day();
        draw(rate, shown, samples, PipelineHistory.Sample::changesPerSecond);
        draw(
                lag,
                shown,
                samples.stream().filter(sample -> sample.lagMillis() != null).toList(),
                sample -> requireNonNull(sample.lagMillis()));
    }

    private static void draw(
            LineChart<Number, Number> chart,
            Span span,
            List<PipelineHistory.Sample> samples,
            ToLongFunction<PipelineHistory.Sample> value) {
        List<XYChart.Series<Number, Number>> runs = new ArrayList<>();
        long previous = 0;
        for (PipelineHistory.Sample sample : samples) {
            long at = sample.at().getEpochSecond();
            if (at - previous > span.gap) {
                runs.add(new XYChart.Series<>());
            }
            runs.get(runs.size() - 1).getData().add(new XYChart.Data<>(at, value.applyAsLong(sample)));
            previous = at;
        }
        long end = (Math.max(previous, Instant.now().getEpochSecond()) / 60 + 1) * 60;
        // A young pipeline fills the chart, in steps of whole minutes.
        long age = samples.isEmpty() ? span.seconds : end - samples.get(0).at().getEpochSecond();
        long tick = Math.min(span.seconds / TICKS, (age / TICKS / 60 + 1) * 60);
        scale((NumberAxis) chart.getXAxis(), end - TICKS * tick, end, tick);
        long highest = Math.max(10, samples.stream().mapToLong(value).max().orElse(0));
        long magnitude = (long) Math.pow(10, Math.floor(Math.log10((double) highest)));
        long top = (highest + magnitude - 1) / magnitude * magnitude;
        scale((NumberAxis) chart.getYAxis(), 0, top, top / 2);
        chart.getData().setAll(runs);
    }

    private static void scale(NumberAxis axis, long from, long to, long tick) {
        axis.setLowerBound((double) from);
        axis.setUpperBound((double) to);
        axis.setTickUnit((double) tick);
    }

    private static Region card(LineChart<Number, Number> chart) {
        return Layout.styled(
                new VBox(Texts.label(chart.getAccessibleText(), Styles.TEXT_SMALL, Styles.TEXT_MUTED), chart), "tile");
    }

    private static LineChart<Number, Number> chart(String name, Function<Number, String> label) {
        LineChart<Number, Number> chart =
                new LineChart<>(axis(at -> CLOCK.format(Instant.ofEpochSecond(at.longValue()))), axis(label));
        chart.setAccessibleText(name);
        chart.getYAxis().setPrefWidth(64);
        chart.setAnimated(false);
        chart.setCreateSymbols(false);
        chart.setLegendVisible(false);
        chart.setVerticalGridLinesVisible(false);
        return chart;
    }

    private static NumberAxis axis(Function<Number, String> label) {
        NumberAxis axis = new NumberAxis(0, 1, 1);
        axis.setAnimated(false);
        axis.setMinorTickVisible(false);
        axis.setTickLabelFormatter(new NumberAxis.DefaultFormatter(axis) {
            @Override
            public String toString(Number value) {
                return label.apply(value);
            }
        });
        return axis;
    }
}
