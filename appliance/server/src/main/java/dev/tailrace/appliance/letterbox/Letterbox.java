package dev.tailrace.appliance.letterbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.Json;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.appliance.audit.AuditLog;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import dev.tailrace.appliance.users.Tokens;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How commands on the host reach the store, which only the appliance opens. An order is a file in the data folder, so whoever may
 * write there may give one, and no port is involved. The appliance deletes it once it is done, if need be at its next start.
 */
public final class Letterbox {
    private static final Logger LOG = LoggerFactory.getLogger(Letterbox.class);
    private static final String ORDER = "order-";
    private static final String SNAPSHOT = "snapshot-";
    private static final String FAILED = "failed-";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path dataDir;

    /** An order that has been given. */
    public record Posted(Path order, Path snapshot) {}

    public Letterbox(Path dataDir) {
        this.dataDir = dataDir;
    }

    public Posted post(Order order) {
        // Names sort by time.
        Path file = dataDir.resolve(ORDER + order.at().toEpochMilli() + "-"
                + Tokens.hash(Tokens.random()).substring(0, 16));
        try {
            PrivateFiles.write(file, Sql.json(order).getBytes(UTF_8));
        } catch (IOException e) {
            throw DataFolder.unusable(file, e);
        }
        return new Posted(file, beside(file, SNAPSHOT));
    }

    /** Waits for the order to be done. Returns false, and leaves it for the next start, when no appliance is running. */
    public boolean await(Posted posted) throws InterruptedException {
        long began = System.nanoTime();
        while (Files.exists(posted.order())) {
            if (!DataFolder.isInUse(dataDir)) {
                return false;
            }
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw ApplianceFault.APPLIANCE_ERROR.exception(
                        "The appliance is running, and has not acted on " + posted.order() + ".", "Look at its log.");
            }
            Thread.sleep(100);
        }
        if (Files.exists(beside(posted.order(), FAILED))) {
            throw ApplianceFault.APPLIANCE_ERROR.exception("The appliance could not do that.", "Look at its log.");
        }
        return true;
    }

    /** Removes the snapshots and failed orders that commands have left behind. */
    public void sweep() {
        for (Path snapshot :
                Stream.concat(list(SNAPSHOT).stream(), list(FAILED).stream()).toList()) {
            try {
                if (Files.getLastModifiedTime(snapshot)
                        .toInstant()
                        .isBefore(Instant.now().minus(Duration.ofHours(1)))) {
                    Files.delete(snapshot);
                }
            } catch (IOException e) {
                LOG.warn("{} cannot be removed: {}.", snapshot, PrivateFiles.reason(e));
            }
        }
    }

    /** Does what has been ordered. An order that cannot be done is set aside, where its command finds it. */
    public void empty(Store store, AuditLog audit) {
        for (Path file : list(ORDER)) {
            try {
                Order order = Json.read(Files.readAllBytes(file), Order.class)
                        .filter(read -> read.format() == Order.FORMAT)
                        .orElseThrow(() -> new IOException("it is not an order that this release knows"));
                obey(order, file, store, audit);
                Files.deleteIfExists(file);
            } catch (IOException | RuntimeException e) {
                LOG.error("{} cannot be done.", file, e);
                if (!file.toFile().renameTo(beside(file, FAILED).toFile())) {
                    LOG.error("{} cannot be set aside.", file);
                }
            }
        }
    }

    private static void obey(Order order, Path file, Store store, AuditLog audit) {
        store.change(sql -> {
            if (order.admin() != null) {
                order.admin().save(sql);
            }
            audit.add(sql, order.at(), AuditLog.HOST, "", order.deed(), AuditEntry.DONE);
        });
        LOG.info("The host ran {} for {}.", order.deed().action(), order.deed().subject());
        if (order.snapshot()) {
            store.snapshot(beside(file, SNAPSHOT));
        }
    }

    private static Path beside(Path order, String prefix) {
        return order.resolveSibling(String.valueOf(order.getFileName()).replace(ORDER, prefix));
    }

    private List<Path> list(String prefix) {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(
                dataDir, entry -> String.valueOf(entry.getFileName()).startsWith(prefix))) {
            entries.forEach(files::add);
        } catch (IOException e) {
            throw DataFolder.unusable(dataDir, e);
        }
        Collections.sort(files);
        return files;
    }
}
