package dev.tailrace.host.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import dev.tailrace.host.Server;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's log on disk: {@code NAME.log}, and up to nine older files, of which {@code NAME.1.log} is the newest. */
public final class RotatingLog {
    /** In the data folder, unless {@code TAILRACE_LOG_DIR} names another place. */
    public static final String FOLDER = "logs";

    private static final String LAST_WORDS = "dev.tailrace.last-words";
    private static final long FILE_BYTES = 10 << 20;
    private static final int OLDER_FILES = 9;

    /** A name from a database must not forge a line or drive a terminal. */
    private static final String PATTERN =
            "%d{\"yyyy-MM-dd'T'HH:mm:ss.SSSXXX\", UTC} %-5level %replace(%msg){'\\p{Cc}', '?'}%n";

    private final Path folder;
    private final String name;
    private final long fileBytes;

    RotatingLog(Path folder, String name, long fileBytes) {
        this.folder = folder;
        this.name = name;
        this.fileBytes = fileBytes;
    }

    public static RotatingLog of(Server server, Path dataDir) {
        String chosen = System.getenv().getOrDefault("TAILRACE_LOG_DIR", "");
        return new RotatingLog(chosen.isBlank() ? dataDir.resolve(FOLDER) : Path.of(chosen), server.noun(), FILE_BYTES);
    }

    /** Has all that is logged from now on written here too, until the result is run. A server goes on without the files if it must. */
    public Runnable begin() {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        try {
            PrivateFiles.createFolder(folder);
            configure(appender, context);
            appender.start();
            if (!appender.isStarted()) {
                throw new IOException("the file cannot be opened");
            }
            root.addAppender(appender);
            var fileOnly = context.getLogger(LAST_WORDS);
            fileOnly.setAdditive(false);
            fileOnly.addAppender(appender);
        } catch (IOException e) {
            LoggerFactory.getLogger(RotatingLog.class)
                    .warn("The log is not kept in {}: {}.", file(""), PrivateFiles.reason(e));
        }
        return () -> {
            root.detachAppender(appender);
            appender.stop();
        };
    }

    /** For the fault that ends a program, which has printed it already. A service on Windows has no other place for it. */
    public static void lastWords(String fault) {
        if (LoggerFactory.getLogger(LAST_WORDS) instanceof ch.qos.logback.classic.Logger log && !log.isAdditive()) {
            log.error("{}", fault);
        }
    }

    /** The last whole lines, of at most so many bytes. */
    public String tail(int bytes) throws IOException {
        byte[] newer = end(file(""), bytes + 1);
        byte[] older = Files.exists(file(".1")) ? end(file(".1"), bytes + 1 - newer.length) : new byte[0];
        String text = new String(older, UTF_8) + new String(newer, UTF_8);
        return older.length + newer.length > bytes ? text.substring(text.indexOf('\n') + 1) : text;
    }

    private void configure(RollingFileAppender<ILoggingEvent> appender, LoggerContext context) {
        var encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setCharset(UTF_8);
        encoder.setPattern(PATTERN);
        encoder.start();

        appender.setContext(context);
        appender.setName("file");
        appender.setFile(file("").toString());
        appender.setEncoder(encoder);

        var rolling = new Renaming();
        rolling.setContext(context);
        rolling.setParent(appender);
        rolling.start();
        appender.setRollingPolicy(rolling);

        var full = new SizeBasedTriggeringPolicy<ILoggingEvent>();
        full.setContext(context);
        full.setMaxFileSize(new FileSize(fileBytes));
        full.setCheckIncrement(new ch.qos.logback.core.util.Duration(0));
        full.start();
        appender.setTriggeringPolicy(full);
    }

    private Path file(String age) {
        return folder.resolve(name + age + ".log");
    }

    private static byte[] end(Path file, int bytes) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            return Channels.newInputStream(channel.position(Math.max(0, channel.size() - bytes)))
                    .readNBytes(bytes);
        }
    }

    /** Logback's own policy would read the folder's name as a pattern. */
    private final class Renaming extends RollingPolicyBase {
        @Override
        public void rollover() {
            try {
                for (int age = OLDER_FILES; age > 0; age--) {
                    Path newer = file(age == 1 ? "" : "." + (age - 1));
                    if (Files.exists(newer)) {
                        Files.move(newer, file("." + age), StandardCopyOption.REPLACE_EXISTING);
                    }
                }
            } catch (IOException e) {
                throw new RolloverFailure("The log's files cannot be renamed", e);
            }
        }

        @Override
        public String getActiveFileName() {
            return file("").toString();
        }
    }
}
