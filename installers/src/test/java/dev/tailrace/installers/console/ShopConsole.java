package dev.tailrace.installers.console;

import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.nio.file.Path;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The console against the packaged appliance and agent, and a shop on a real PostgreSQL. */
@Isolated("it takes over the pointer and the keyboard, and gets the processors to itself")
abstract class ShopConsole {
    static final Path DISTRIBUTION = Path.of(System.getProperty("tailrace.distribution"));

    @TempDir
    Path folder;

    PostgresDatabase source;
    PostgresDatabase target;

    @BeforeAll
    static void needsADisplay() {
        Screen.assumeDisplay();
    }

    @BeforeEach
    void createShop() {
        source = PostgresServer.shared().newDatabase();
        target = PostgresServer.shared().newDatabase();
        source.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name text)",
                "CREATE TABLE order_lines (id int PRIMARY KEY, amount numeric(10, 2))",
                "INSERT INTO customers SELECT g, 'customer ' || g FROM generate_series(1, 500) g",
                "INSERT INTO order_lines SELECT g, g FROM generate_series(1, 2000) g",
                "ANALYZE");
    }

    static Screen describe(Screen screen, String name, PostgresDatabase database) {
        // From the password, by keyboard: past where it is kept, to the encryption, whose next choice is "prefer".
        return screen.describe(database.connectionSpec(name))
                .press(KeyCode.TAB)
                .press(KeyCode.TAB)
                .press(KeyCode.DOWN);
    }
}
