package dev.tailrace.installers.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.console.ConsoleWindow;
import dev.tailrace.console.parts.FilePicker;
import dev.tailrace.testkit.machine.Waiting;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Control;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextInputControl;
import javafx.scene.image.Image;
import javafx.scene.image.PixelFormat;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.stage.Stage;
import javafx.stage.Window;
import javafx.stage.WindowEvent;
import javax.imageio.ImageIO;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** The console in a real window, worked by mouse and keyboard. Controls are found by what a person or a screen reader is told. */
final class Screen implements AutoCloseable {
    /** With this property naming a folder, {@link #shoot} saves pictures there. */
    private static final String SCREENSHOTS = System.getProperty("tailrace.screenshots", "");

    private final FxRobot robot = new FxRobot();
    private final Answers picker = new Answers();
    private final Stage stage;
    private final ConsoleWindow window;

    Screen(Path configFolder) throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        stage = onFx(Stage::new);
        window = onFx(() -> new ConsoleWindow(stage, Map.of("TAILRACE_CONFIG_DIR", configFolder.toString()), picker));
        robot.interact(stage::requestFocus);
    }

    static void assumeDisplay() {
        assumeTrue(
                !System.getProperty("os.name").equals("Linux")
                        || !System.getenv().getOrDefault("DISPLAY", "").isEmpty(),
                "The console needs a display: run the build under xvfb-run.");
    }

    /** Clicks the last control with exactly this text, which is the one on top. */
    Screen click(String text) {
        robot.clickOn(centre(
                text,
                node -> text(node).equals(text)
                        || (node instanceof ButtonBase && text.equals(node.getAccessibleText()))));
        return this;
    }

    /** Clicks a button that asks for a file, and answers in place of the desktop's dialog, which no robot can reach. */
    Screen pick(String button, Path file) {
        picker.files.add(file);
        click(button);
        Waiting.until(button + " to ask for a file", picker.files::isEmpty);
        return this;
    }

    /** As the window's own close button does. Returns whether the window is still there. */
    boolean survivesClosing() {
        return onFx(() -> {
            stage.fireEvent(new WindowEvent(stage, WindowEvent.WINDOW_CLOSE_REQUEST));
            return stage.isShowing();
        });
    }

    /** Chooses from the Sort menu with the keyboard alone. */
    Screen sortByKeyboard(String column) {
        MenuButton menu = (MenuButton)
                find("Sort", node -> node instanceof MenuButton && text(node).equals("Sort"));
        robot.interact(menu::requestFocus);
        press(KeyCode.SPACE);
        Waiting.until("the menu to open", () -> onFx(menu::isShowing));
        // These keys do not go through the display, so none is still on its way when the menu is looked at.
        Waiting.until(
                "the keyboard to reach " + column,
                () -> onFx(() -> {
                    menu.fireEvent(pressed(KeyCode.DOWN));
                    boolean reached = reachable()
                            .filter(node ->
                                    node.isFocused() && node.getStyleClass().contains("menu-item"))
                            .flatMap(Screen::reachable)
                            .anyMatch(node -> text(node).equals(column));
                    if (reached) {
                        menu.fireEvent(pressed(KeyCode.ENTER));
                    }
                    return reached;
                }));
        return this;
    }

    Screen seesAbove(String upper, String lower) {
        Waiting.until(upper + " to be above " + lower, () -> top(upper) < top(lower));
        return this;
    }

    Screen doubleClick(String text) {
        robot.doubleClickOn(centre(text, node -> text(node).equals(text)));
        return this;
    }

    Screen type(String field, String text) {
        TextInputControl input = field(field);
        robot.interact(() -> {
            input.requestFocus();
            input.clear();
            // The robot's own typing sends the same events, and rests after each.
            text.chars()
                    .forEach(letter -> stage.getScene()
                            .getFocusOwner()
                            .fireEvent(new KeyEvent(
                                    KeyEvent.KEY_TYPED,
                                    Character.toString(letter),
                                    "",
                                    KeyCode.UNDEFINED,
                                    false,
                                    false,
                                    false,
                                    false)));
        });
        return this;
    }

    /** Fills in a connection's form, up to its password. */
    Screen describe(ConnectionSpec spec) {
        return type("Name", spec.name())
                .type("Host", spec.fields().get("host"))
                .type("Port", spec.fields().get("port"))
                .type("Database", spec.fields().get("database"))
                .type("User", spec.fields().get("user"))
                .type("Password", spec.password().reveal());
    }

    /** Picks from a drop-down list, once that offers the choice. */
    Screen choose(String field, String choice) {
        find(
                choice + " among the choices of " + field,
                node -> node instanceof ComboBox<?> box
                        && field.equals(box.getAccessibleText())
                        && choices(box).contains(choice),
                node -> {
                    ComboBox<?> box = (ComboBox<?>) node;
                    box.getSelectionModel().select(choices(box).indexOf(choice));
                    return box;
                });
        return this;
    }

    String valueOf(String field) {
        return onFx(field(field)::getText);
    }

    /** Waits until a field has the keyboard, with this text selected. */
    Screen selects(String field, String selection) {
        find(
                selection + " selected in " + field,
                node -> node instanceof TextInputControl input
                        && field.equals(input.getAccessibleText())
                        && input.equals(stage.getScene().getFocusOwner())
                        && input.getSelectedText().equals(selection));
        return this;
    }

    Screen press(KeyCode... keys) {
        robot.push(keys);
        return this;
    }

    Screen sees(String part) {
        find(part, node -> text(node).contains(part));
        return this;
    }

    /** Waits for what only a screen reader is told in full, such as a cell with its heading. */
    Screen hears(String words) {
        find(words, node -> words.equals(node.getAccessibleText()));
        return this;
    }

    Screen stopsSeeing(String part) {
        Waiting.until(
                "the console to stop showing " + part,
                () -> onFx(() -> reachable().noneMatch(node -> text(node).contains(part))));
        return this;
    }

    /** Waits until no spinner shows, since the console ignores a click that would begin something else meanwhile. */
    Screen awaitIdle() {
        Waiting.until(
                "the console to be idle",
                () -> onFx(() -> reachable().noneMatch(node -> "Working".equals(node.getAccessibleText()))));
        return this;
    }

    boolean canClick(String text) {
        return onFx(() -> reachable()
                .anyMatch(node -> node instanceof ButtonBase && text(node).equals(text)));
    }

    /** Checks that all controls on show have a name and lie within the window, and saves a picture in each theme if asked to. */
    Screen shoot(String name) {
        WaitForAsyncUtils.waitForFxEvents();
        assertThat(onFx(() -> reachable()
                        .filter(node -> node instanceof Control && node.isFocusTraversable())
                        .filter(node -> (node.getAccessibleText() == null
                                        && (!(node instanceof Labeled)
                                                || text(node).isEmpty()))
                                || node.localToScene(node.getLayoutBounds()).getMaxX()
                                        > stage.getScene().getWidth())
                        .map(String::valueOf)
                        .toList()))
                .as("controls without a name, or cut off, on %s", name)
                .isEmpty();
        if (!SCREENSHOTS.isEmpty()) {
            for (String theme : List.of("dark", "light")) {
                robot.interact(() -> window.dark().set(theme.equals("dark")));
                robot.sleep(300);
                save(onFx(() -> stage.getScene().snapshot(null)), Path.of(SCREENSHOTS, name + "-" + theme + ".png"));
            }
        }
        return this;
    }

    /** For pictures only: waits as long as the property tailrace.trafficSeconds says, so that the charts have something to show. */
    Screen gatherHistory() {
        robot.sleep(Long.getLong("tailrace.trafficSeconds", 0), TimeUnit.SECONDS);
        return this;
    }

    @Override
    public void close() {
        robot.interact(() -> {
            window.close();
            stage.close();
        });
    }

    private double top(String text) {
        return find(
                text,
                node -> text(node).equals(text),
                node -> node.localToScene(0, 0).getY());
    }

    private TextInputControl field(String name) {
        return (TextInputControl) find(
                "the field " + name, node -> node instanceof TextInputControl && name.equals(node.getAccessibleText()));
    }

    /** Taken in the same turn as the node is found, since a table replaces what its cells show. */
    private Point2D centre(String what, Predicate<Node> wanted) {
        List<Point2D> seen = new ArrayList<>();
        Waiting.until(what + " to keep still", () -> {
            seen.add(
                    0,
                    find(
                            what,
                            wanted,
                            node -> node.localToScreen(
                                    node.getLayoutBounds().getCenterX(),
                                    node.getLayoutBounds().getCenterY())));
            return seen.size() > 2 && seen.stream().limit(3).distinct().count() == 1;
        });
        return seen.get(0);
    }

    private Node find(String what, Predicate<Node> wanted) {
        return find(what, wanted, node -> node);
    }

    private <T> T find(String what, Predicate<Node> wanted, Function<Node, T> result) {

        List<T> found = new ArrayList<>();
        Waiting.until(
                () -> "the console to show " + what + ". It shows "
                        + onFx(() -> reachable()
                                .map(Screen::text)
                                .filter(text -> !text.isEmpty())
                                .toList()),
                () -> found.addAll(onFx(() -> {
                    layOut();
                    return reachable().filter(wanted).map(result).toList();
                })));
        return found.get(found.size() - 1);
    }

    private void layOut() {
        stage.getScene().getRoot().applyCss();
        stage.getScene().getRoot().layout();
    }

    private static Stream<Node> reachable() {
        return List.copyOf(Window.getWindows()).stream()
                .flatMap(shown -> reachable(shown.getScene().getRoot()));
    }

    private static Stream<Node> reachable(Node node) {
        if (!node.isVisible() || node.isDisabled()) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(node),
                node instanceof Parent parent
                        ? parent.getChildrenUnmodifiable().stream().flatMap(Screen::reachable)
                        : Stream.empty());
    }

    private static <T> List<String> choices(ComboBox<T> box) {
        return box.getItems().stream().map(box.getConverter()::toString).toList();
    }

    private static KeyEvent pressed(KeyCode key) {
        return new KeyEvent(KeyEvent.KEY_PRESSED, "", "", key, false, false, false, false);
    }

    private static String text(Node node) {
        return Objects.requireNonNullElse(
                node instanceof Labeled label ? label.getText() : node instanceof TextArea area ? area.getText() : null,
                "");
    }

    private static <T> T onFx(Callable<T> work) {
        return WaitForAsyncUtils.waitForAsyncFx(60_000, work);
    }

    private static void save(Image image, Path file) {
        int width = (int) image.getWidth();
        int height = (int) image.getHeight();
        int[] pixels = new int[width * height];
        image.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        picture.setRGB(0, 0, width, height, pixels, 0, width);
        try {
            Files.createDirectories(file.getParent());
            ImageIO.write(picture, "png", file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Answers implements FilePicker {
        private final Queue<Path> files = new ConcurrentLinkedQueue<>();

        @Override
        public Optional<Path> toOpen(String title) {
            return Optional.ofNullable(files.poll());
        }

        @Override
        public Optional<Path> toSave(String suggestedName) {
            return Optional.ofNullable(files.poll());
        }
    }
}
