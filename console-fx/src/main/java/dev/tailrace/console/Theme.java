package dev.tailrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.Executor;
import javafx.application.Application;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** Light or dark, as last chosen. */
final class Theme {
    final BooleanProperty dark = new SimpleBooleanProperty();

    Theme(Path file, Executor background) {
        Properties saved = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            saved.load(in);
        } catch (IOException | IllegalArgumentException e) {
            // Nothing was chosen yet.
        }
        dark.set("dark".equals(saved.getProperty("theme")));
        dark.subscribe(isDark -> Application.setUserAgentStylesheet(
                (isDark ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet()));
        dark.subscribe((was, isDark) -> background.execute(() -> {
            try {
                PrivateFiles.write(file, ("format=1\ntheme=" + (isDark ? "dark" : "light") + "\n").getBytes(UTF_8));
            } catch (IOException e) {
                // The choice then lasts until the console closes.
            }
        }));
    }
}
