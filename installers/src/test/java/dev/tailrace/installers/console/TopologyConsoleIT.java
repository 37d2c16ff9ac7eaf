package dev.tailrace.installers.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.product.Product;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** A relay, a standby and both directions in the console, against the packaged appliance and two agents. */
class TopologyConsoleIT extends ShopConsole {
    private static final String PIPELINE = "east-to-west";

    @Test
    void aUserRelaysAPipelineThenGivesItAStandbyAndRunsBothDirections() throws Exception {
        int relayPort = Machine.freePort();
        try (Product product = Product.start(DISTRIBUTION, folder);
                Screen screen = new Screen(product.configFolder())) {
            product.startAgent("edge-1");
            product.startApplyAgent("far-1", relayPort);
            createThroughARelay(screen, relayPort);
            endTheRelay(screen);
            pairAndTakeOver(screen);
            runBothDirections(screen);
        }
    }

    private void createThroughARelay(Screen screen, int relayPort) {
        String address = Machine.LOOPBACK + ":" + relayPort;
        screen.click("New pipeline")
                .choose("Source engine", "PostgreSQL")
                .choose("Agent", "far-1")
                .choose("Capture agent", "edge-1");
        screen.sees("far-1 has no relay address.")
                .click("Relay address…")
                .type("Relay address", address)
                .press(KeyCode.ENTER);
        Waiting.until("far-1 to listen", () -> listens(relayPort));
        screen.sees("far-1 is dialled at " + address)
                .click("Test the link")
                .sees(address + " works.")
                .shoot("wizard-relay")
                .click("Next");
        describe(screen, "east", source).click("Next");
        describe(screen.sees("Connection to the target"), "west", target).click("Next");
        screen.sees("order_lines")
                .click("Choose shown")
                .sees("2 of 2 chosen")
                .click("Next")
                .click("Create tables")
                .sees("The target is ready.")
                .click("Next");
        screen.click("Start pipeline")
                .sees("Streaming")
                .sees("Capture agent · Online")
                .sees(" sent, for ")
                .shoot("relay");
        rename(source, target, "through the relay");
    }

    private static void endTheRelay(Screen screen) {
        screen.click("Pause")
                .click("Pause pipeline")
                .sees("Paused")
                .click("Settings")
                .click("Capture agent…");
        screen.choose("Capture agent", "None: one agent does both")
                .sees("The change takes no new load.")
                .shoot("capture-agent")
                .click("Change capture agent");
        screen.click("Resume").sees("Streaming");
    }

    private void pairAndTakeOver(Screen screen) {
        screen.click("Agents")
                .click("Pairs")
                .click("Pair agents")
                .type("Takeover time", "2m")
                .shoot("pair");
        screen.click("Pair them")
                .sees("edge-1 is ready to take over from far-1.")
                .click("Take over…")
                .click("Take over now");
        screen.sees("edge-1 took over from far-1").shoot("pairs");
        rename(source, target, "after the takeover");
    }

    private void runBothDirections(Screen screen) {
        screen.press(KeyCode.CONTROL, KeyCode.DIGIT1)
                .doubleClick(PIPELINE)
                .sees("Agent · Online")
                .sees("Streaming");
        screen.click("More")
                .click("Reverse…")
                .click("Both directions: east wins")
                .click("Create and check");
        screen.sees("REPLICA IDENTITY FULL").shoot("reverse");
        List.of(source, target)
                .forEach(side -> side.execute(
                        "ALTER TABLE customers REPLICA IDENTITY FULL",
                        "ALTER TABLE order_lines REPLICA IDENTITY FULL"));
        screen.click("Check again").click("Start it").sees("In a conflict, the write on east wins.");
        screen.click("Open it").sees("The other direction: " + PIPELINE).sees("Own write stood");

        screen.click("Pause").click("Pause pipeline").sees("Paused");
        target.execute("INSERT INTO customers VALUES (900, 'discarded')");
        source.execute("INSERT INTO customers VALUES (900, 'preferred')");
        screen.click("Resume").hears("Both inserted 1").shoot("both-directions");
        Waiting.until(
                "the preferred row",
                () -> "preferred".equals(target.text("SELECT name FROM customers WHERE id = 900")));
        rename(target, source, "from the other side");
        screen.click("Tables").sees("While both directions run");
        assertThat(screen.canClick("Add tables…")).isFalse();
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    private static void rename(PostgresDatabase from, PostgresDatabase to, String name) {
        from.execute("UPDATE customers SET name = '" + name + "' WHERE id = 1");
        Waiting.until("a change " + name, () -> name.equals(to.text("SELECT name FROM customers WHERE id = 1")));
    }
}
