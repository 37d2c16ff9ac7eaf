package dev.tailrace.appliance.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Attachment;
import dev.tailrace.api.Route;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.http.Witness;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What Prometheus scrapes. The fleet's figures are read at each scrape, so a series ends with its pipeline. */
public final class Metrics implements Witness, AutoCloseable {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Series, MultiGauge> gauges = new EnumMap<>(Series.class);
    private final Store store;
    private final Function<Sql, Readings> readings;

    public Metrics(Store store, Function<Sql, Readings> readings) {
        this.store = store;
        this.readings = readings;
        List.of(new JvmMemoryMetrics(), new JvmThreadMetrics(), new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        for (Series series : Series.values()) {
            gauges.put(
                    series,
                    MultiGauge.builder(series.meterName())
                            .description(series.help())
                            .register(registry));
        }
    }

    public void bind(Router router) {
        router.bind(AlertRoutes.METRICS, call -> new Scrape(scrape().getBytes(UTF_8)));
    }

    @Override
    public Ending began(Route<?, ?> route, Call<?> call) {
        Timer.Sample sample = Timer.start(registry);
        return (result, failure) -> sample.stop(Timer.builder("tailrace.requests")
                .description("Requests that were served, long polls included")
                .tags("route", route.id(), "outcome", failure == null ? "done" : "failed")
                .register(registry));
    }

    private synchronized String scrape() {
        Readings now = store.read(readings);
        gauges.forEach((series, gauge) -> gauge.register(now.of(series), true));
        return registry.scrape();
    }

    @Override
    public void close() {
        registry.close();
    }

    private static final class Scrape implements Attachment {
        private final byte[] text;

        Scrape(byte[] text) {
            this.text = text;
        }

        @Override
        public String mediaType() {
            return "text/plain; version=0.0.4; charset=utf-8";
        }

        @Override
        public long bytes() {
            return text.length;
        }

        @Override
        public InputStream open() {
            return new ByteArrayInputStream(text);
        }
    }
}
