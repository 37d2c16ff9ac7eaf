package dev.tailrace.samples.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Obeys one command for each line of its input, and ends with that input. Words are URL-encoded, with a space between them.
 *
 * <pre>
 * define NAME OFFSETS_FILE SOURCE TARGET   connects the sink; a database is HOST PORT NAME USER PASSWORD
 * load                                     starts the engine, and waits until the snapshot is on the target
 * resume                                   starts the engine
 * pause                                    stops the engine
 * end                                      stops the engine and the sink
 * </pre>
 *
 * The answer is the line {@code ok}. A failure, during a command or between two, prints its causes as one line and ends the process.
 */
public final class Main {
    private @Nullable Route route;
    private @Nullable Sink sink;
    private @Nullable Capture capture;

    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("org.jboss.logging.provider", "slf4j");
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(failure));
        Main main = new Main();
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            main.obey(Stream.of(line.split(" ", -1))
                    .map(word -> URLDecoder.decode(word, UTF_8))
                    .toList());
            System.out.println("ok");
        });
        System.exit(0);
    }

    private void obey(List<String> words) {
        switch (words.get(0)) {
            case "define" -> define(words);
            case "load" -> start().awaitSnapshot();
            case "resume" -> start();
            case "pause" -> pause();
            case "end" -> end();
            default -> throw new IllegalArgumentException("The commands are define, load, resume, pause and end.");
        }
    }

    private void define(List<String> words) {
        if (route != null) {
            throw new IllegalStateException("End one pair of databases before defining the next.");
        }
        route = new Route(
                words.get(1),
                Path.of(words.get(2)),
                Route.Login.of(words.subList(3, 8)),
                Route.Login.of(words.subList(8, 13)));
        sink = new Sink(route.sinkSettings());
    }

    private Capture start() {
        if (route == null || sink == null || capture != null) {
            throw new IllegalStateException("The engine starts only when it is defined and not running.");
        }
        capture = Capture.start(route.sourceSettings(), sink, Main::fail);
        return capture;
    }

    private void pause() {
        if (capture != null) {
            capture.stop();
            capture = null;
        }
    }

    private void end() {
        pause();
        if (sink != null) {
            sink.close();
        }
        sink = null;
        route = null;
    }

    private static void fail(Throwable failure) {
        System.out.println(Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .map(cause -> cause.toString().replaceAll("\\s+", " "))
                .collect(joining(", caused by ")));
        Runtime.getRuntime().halt(1);
    }
}
