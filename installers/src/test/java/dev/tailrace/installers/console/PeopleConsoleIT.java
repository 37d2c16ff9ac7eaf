package dev.tailrace.installers.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tailrace.api.Json;
import dev.tailrace.appliance.certificates.Pem;
import dev.tailrace.appliance.releases.Manifest;
import dev.tailrace.appliance.users.Tokens;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.product.Product;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;

/** Users, alerts, the audit log and downloads in the console, against the packaged product. */
class PeopleConsoleIT extends ShopConsole {
    private static final String PIPELINE = "shop-to-reporting";
    private static final String INSTALLER = "tailrace-agent_1.0.0_amd64.deb";

    @Test
    void anAdminAnswersAnAlertAndLetsAViewerInWhoCanOnlyLook() throws Exception {
        List<String> notices = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            notices.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        receiver.start();
        try (Product product = Product.start(DISTRIBUTION, folder)) {
            product.startAgent("edge-1");
            product.definePipeline(PIPELINE, "edge-1", source, target, "public.*");
            product.prepareAndStart(PIPELINE);
            product.awaitCaughtUp(PIPELINE, Duration.ofMinutes(1));
            target.execute("DELETE FROM customers WHERE id = 1");
            source.execute("UPDATE customers SET name = 'gone' WHERE id = 1");
            importABundle(product);
            try (Screen screen = new Screen(product.configFolder())) {
                screen.click("Alerts")
                        .click("Channels")
                        .click("Add channel")
                        .type("Name", "chat")
                        .choose("Kind", "Mail")
                        .shoot("channel-mail")
                        .choose("Kind", "Webhook");
                screen.type("URL", "http://127.0.0.1:" + receiver.getAddress().getPort() + "/hook")
                        .click("Save")
                        .sees("All alerts")
                        .stopsSeeing("Add a channel");
                screen.click("chat").click("Send a test").sees("took a test").shoot("channels");
                screen.click("Alerts")
                        .sees("ROW_MISSING")
                        .shoot("alerts")
                        .click("Acknowledge")
                        .sees("Acknowledged by " + Product.ADMIN);
                Waiting.until(
                        "the acknowledgement to be sent",
                        () -> notices.stream()
                                .anyMatch(notice -> notice.contains("Acknowledged: fault of pipeline " + PIPELINE)));
                screen.click("Go to pipeline")
                        .click("More")
                        .pick("Diagnostics…", folder.resolve("diagnostics.zip"))
                        .sees("Diagnostics saved")
                        .click("Close");

                screen.click("Downloads")
                        .click(INSTALLER)
                        .pick("Save…", folder.resolve("saved.deb"))
                        .sees("Saved and checked");
                screen.click("Version window…")
                        .type("Blocked", "0.0.9")
                        .click("Save")
                        .sees("Blocked: 0.0.9")
                        .shoot("downloads");
                assertThat(folder.resolve("saved.deb")).hasContent(INSTALLER);
                screen.click("Agents")
                        .sees("(current)")
                        .click("Add agent")
                        .sees("tailrace-agent install")
                        .sees("Installer")
                        .shoot("agent-installer")
                        .click("Close");

                screen.click("Users")
                        .click("Add user")
                        .type("Email", "viewer@example.com")
                        .click("Add");
                String temporary = screen.valueOf("the password");
                screen.click("Close")
                        .sees("Temporary")
                        .shoot("users")
                        .click("API tokens")
                        .click("New token")
                        .type("Name", "prometheus")
                        .click("Make token");
                product.run("tailrace", screen.valueOf("the token"), "login", "--token-stdin")
                        .succeeded();
                assertThat(product.cli("user", "list").err()).contains("[ROLE_TOO_LOW]");
                screen.click("Close")
                        .click("Audit log")
                        .sees("(token prometheus)")
                        .sees("Acknowledge alert")
                        .shoot("audit");

                screen.click("Sign out")
                        .type("Email", "viewer@example.com")
                        .type("Password", temporary)
                        .click("Sign in")
                        .sees("That password is temporary");
                screen.type("New password", "my own password")
                        .type("The same again", "my own password")
                        .shoot("temporary-password")
                        .click("Sign in");
                screen.sees("Viewer").sees(PIPELINE);
                assertThat(Stream.of("New pipeline", "Audit log")).noneMatch(screen::canClick);
                screen.doubleClick(PIPELINE).sees("Export…").shoot("viewer");
                assertThat(Stream.of("Resume", "Stop")).noneMatch(screen::canClick);
            }
        } finally {
            receiver.stop(0);
        }
    }

    private void importABundle(Product product) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        byte[] manifest = Json.MAPPER.writeValueAsBytes(new Manifest(
                1,
                "1.0.0",
                List.of(new Manifest.Entry(
                        INSTALLER, "agent", "linux-x64", INSTALLER.length(), Tokens.hash(INSTALLER)))));
        Signature signer = Signature.getInstance("Ed25519");
        signer.initSign(keys.getPrivate());
        signer.update(manifest);
        try (var tar = new TarArchiveOutputStream(Files.newOutputStream(folder.resolve("bundle.tar")))) {
            for (var file : List.of(
                    Map.entry(Manifest.NAME, manifest),
                    Map.entry(Manifest.SIGNATURE, signer.sign()),
                    Map.entry(INSTALLER, INSTALLER.getBytes(UTF_8)))) {
                var entry = new TarArchiveEntry(file.getKey());
                entry.setSize(file.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        }
        Files.writeString(
                folder.resolve("key.pem"),
                Pem.write("PUBLIC KEY", keys.getPublic().getEncoded()));
        product.run(
                        "tailrace-appliance",
                        "",
                        "import-bundle",
                        "--data-dir",
                        product.appliance().folder().toString(),
                        "--from",
                        "bundle.tar",
                        "--key",
                        "key.pem")
                .succeeded();
    }
}
