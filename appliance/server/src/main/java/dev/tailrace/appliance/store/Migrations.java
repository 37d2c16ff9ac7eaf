package dev.tailrace.appliance.store;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.h2.jdbcx.JdbcDataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a store's tables up to this release, and never changes the only copy. */
final class Migrations {
    private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);
    private static final String DRAFT = "migrating";

    private Migrations() {}

    /** The version of a store that has migrations to come. It is only read, so one that is refused stays untouched. */
    static Optional<String> outdated(DataFolder folder) {
        Path file = folder.resolve(Store.FILE);
        try {
            if (Files.size(file) == 0) {
                throw folder.damaged(Store.FILE);
            }
        } catch (IOException e) {
            throw DataFolder.unusable(file, e);
        }
        JdbcDataSource h2 = Store.source(folder, Store.NAME, ";ACCESS_MODE_DATA=r");
        try (Connection keepsItOpen = h2.getConnection()) {
            Flyway flyway = flyway(h2);
            flyway.validate();
            var state = flyway.info();
            if (state.current() == null) {
                throw folder.damaged(Store.FILE);
            }
            return state.pending().length == 0
                    ? Optional.empty()
                    : Optional.of(state.current().getVersion().getVersion());
        } catch (FlywayValidateException e) {
            throw HostFault.STORE_TOO_NEW.exception(file + " has tables from a release that this one does not know.");
        } catch (SQLException e) {
            throw ApplianceFault.APPLIANCE_FOLDER_UNUSABLE.exception(
                    "Cannot open " + file + " (" + e.getMessage() + ").");
        }
    }

    /** H2 commits each statement that changes a table, so a copy is migrated, and takes the store's place when it is whole. */
    static void upgrade(DataFolder folder, String from) {
        Path store = folder.resolve(Store.FILE);
        Path kept = folder.resolve(Store.NAME + "-" + from + Store.ENDING);
        Path draft = folder.resolve(DRAFT + Store.ENDING);
        try {
            try {
                for (Path copy : List.of(kept, draft)) {
                    Files.deleteIfExists(copy);
                    try (InputStream in = Files.newInputStream(store)) {
                        folder.write(String.valueOf(copy.getFileName()), in);
                    }
                }
                apply(folder, DRAFT);
                PrivateFiles.sync(draft);
                Files.move(draft, store, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw DataFolder.unusable(store, e);
        }
        LOG.info("The store was migrated. As it was before, it is in {}.", kept);
    }

    static void apply(DataFolder folder, String name) {
        JdbcDataSource h2 = Store.source(folder, name, "");
        try (Connection keepsItOpen = h2.getConnection()) {
            flyway(h2).migrate();
        } catch (SQLException e) {
            throw new IllegalStateException("The store cannot be migrated", e);
        }
    }

    private static Flyway flyway(JdbcDataSource h2) {
        return Flyway.configure(Migrations.class.getClassLoader())
                .dataSource(h2)
                .locations("classpath:dev/tailrace/appliance/store/migrations")
                .failOnMissingLocations(true)
                .ignoreMigrationPatterns("*:pending")
                .load();
    }
}
