package dev.tailrace.appliance.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.appliance.alerts.Alerts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationsTest {
    @TempDir
    Path root;

    @Test
    void anEarlierStoreIsKeptAsItWasAndMigratedWithItsRows() throws Exception {
        try (DataFolder folder = DataFolder.create(root)) {
            byte[] before = earlierStore(folder, "INSERT INTO server_names VALUES ('kept')");

            try (Store store = Store.open(folder)) {
                List<String> names =
                        store.read(sql -> sql.list("SELECT name FROM server_names", row -> row.text("name")));
                assertThat(names).containsExactly("kept");
                assertThat(store.read(Alerts::open)).isEmpty();
            }

            assertThat(root.resolve("store-2.mv.db")).hasBinaryContent(before);
        }
    }

    @Test
    void aMigrationThatFailsHalfWayLeavesTheStoreUntouched() throws Exception {
        try (DataFolder folder = DataFolder.create(root)) {
            byte[] before = earlierStore(folder, "CREATE TABLE cutovers (in_the_way INT)");

            assertThatThrownBy(() -> Store.open(folder)).hasMessageContaining("CUTOVERS");

            assertThat(root.resolve(Store.FILE)).hasBinaryContent(before);
            assertThat(root).isDirectoryNotContaining("glob:**/migrating*");
        }
    }

    private byte[] earlierStore(DataFolder folder, String statement) throws SQLException, IOException {
        var h2 = Store.source(folder, Store.NAME, "");
        try (Connection connection = h2.getConnection()) {
            Flyway.configure()
                    .dataSource(h2)
                    .locations("classpath:dev/tailrace/appliance/store/migrations")
                    .target("2")
                    .load()
                    .migrate();
            new Sql(connection).update(statement);
        }
        return Files.readAllBytes(root.resolve(Store.FILE));
    }
}
