package dev.tailrace.installers.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.session.SavedSession;
import dev.tailrace.client.session.SessionFile;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Files;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class SignInConsoleIT extends ShopConsole {
    @Test
    void anotherCaAtARememberedAddressIsRefusedUntilItsFileIsChosen() throws Exception {
        try (Product product = Product.start(DISTRIBUTION, folder);
                Product other = Product.start(DISTRIBUTION, Files.createDirectory(folder.resolve("other")))) {
            SessionFile file = new SessionFile(product.configFolder().resolve("sign-in.json"));
            SavedSession saved = file.read();
            file.write(saved.signedIn(
                            ApplianceAddress.parse(product.url()),
                            Certificates.fromPem(Files.readString(other.caFile()), "ca.pem"),
                            saved.session())
                    .signedOut());
            try (Screen screen = new Screen(product.configFolder())) {
                screen.type("Email", Product.ADMIN)
                        .type("Password", product.password())
                        .press(KeyCode.ENTER)
                        .sees("[APPLIANCE_CA_CHANGED]")
                        .shoot("ca-changed");
                assertThat(file.read().session()).isNull();

                screen.pick("Use a CA file…", other.caFile())
                        .sees("CA file chosen")
                        .click("Sign in")
                        .sees("[APPLIANCE_CERTIFICATE_UNTRUSTED]");
                screen.pick("CA file chosen", product.caFile())
                        .stopsSeeing("[APPLIANCE_CERTIFICATE_UNTRUSTED]")
                        .awaitIdle()
                        .click("Sign in")
                        .sees("No pipelines yet");
                assertThat(screen.survivesClosing()).isFalse();
            }
        }
    }
}
