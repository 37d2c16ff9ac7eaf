package dev.tailrace.console.parts;

import static java.util.Objects.requireNonNull;

import dev.tailrace.console.link.RowsModel;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;

/** A table over a {@link RowsModel}. */
public final class Grid<T> {
    /** The selected item as it is now, or null. */
    public final ObservableValue<T> selected;

    private final TableView<ObjectProperty<T>> table;
    private final Map<TableColumn<?, ?>, Comparator<T>> orders = new HashMap<>();

    public Grid(String description, RowsModel<T> model, Node placeholder) {
        table = Layout.growing(new TableView<>(model.rows));
        table.setAccessibleText(description);
        table.setPlaceholder(placeholder);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setSortPolicy(any -> {
            model.sort(table.getSortOrder().stream()
                    .map(this::order)
                    .reduce(Comparator::thenComparing)
                    .orElse(null));
            return true;
        });
        selected = table.getSelectionModel().selectedItemProperty().flatMap(row -> row);
        // A row that comes or goes replaces the list, which would otherwise drop the selection.
        table.getSelectionModel().selectedItemProperty().subscribe((was, now) -> {
            if (now == null && was != null) {
                Platform.runLater(() -> {
                    if (table.getSelectionModel().isEmpty() && model.rows.contains(was)) {
                        table.getSelectionModel().select(was);
                    }
                });
            }
        });
    }

    public TableView<ObjectProperty<T>> table() {
        return table;
    }

    public Grid<T> text(String title, int width, Function<T, String> text) {
        return column(
                title,
                width,
                Comparator.comparing(text, String.CASE_INSENSITIVE_ORDER),
                item -> Texts.bound(item.map(text)));
    }

    /** With no order, the column cannot be sorted by. A view is made once for each cell, and follows the item that the cell shows. */
    public Grid<T> column(
            String title, int width, @Nullable Comparator<T> order, Function<ObservableValue<T>, Node> view) {
        TableColumn<ObjectProperty<T>, T> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setMinWidth(Math.min(width, 80));
        column.setReorderable(false);
        column.setSortable(order != null);
        if (order != null) {
            orders.put(column, order);
        }
        column.setCellValueFactory(TableColumn.CellDataFeatures::getValue);
        column.setCellFactory(any -> new ViewCell<>(view));
        table.getColumns().add(column);
        return this;
    }

    /** What a double click or Enter does. */
    public Grid<T> onOpen(Consumer<T> open) {
        table.setRowFactory(any -> {
            TableRow<ObjectProperty<T>> row = new TableRow<>();
            row.setOnMouseClicked(event -> {
                if (event.getClickCount() == 2 && event.getButton() == MouseButton.PRIMARY && !row.isEmpty()) {
                    open.accept(row.getItem().get());
                }
            });
            return row;
        });
        table.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER && selected.getValue() != null) {
                event.consume();
                open.accept(selected.getValue());
            }
        });
        return this;
    }

    /** Lets several rows be selected. */
    public Grid<T> multiple() {
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        return this;
    }

    /** What Space does to the selected rows, of which there can then be several. */
    public Grid<T> onSpace(Consumer<List<T>> action) {
        table.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.SPACE) {
                event.consume();
                action.accept(allSelected());
            }
        });
        return multiple();
    }

    /** For a list beside a view of its selection: the first row is selected whenever none is. */
    public Grid<T> keepingOneSelected() {
        // This waits two turns, since a selection that was only dropped by an update is restored in the first.
        Runnable mend = () -> Platform.runLater(() -> Platform.runLater(() -> {
            if (table.getSelectionModel().isEmpty()) {
                table.getSelectionModel().selectFirst();
            }
        }));
        table.getItems().subscribe(mend);
        mend.run();
        return this;
    }

    /** Selects the first such row, and brings it into view. */
    public void select(Predicate<T> wanted) {
        table.getItems().stream()
                .filter(row -> wanted.test(row.get()))
                .findFirst()
                .ifPresent(row -> {
                    table.getSelectionModel().select(row);
                    table.scrollTo(row);
                });
    }

    public List<T> allSelected() {
        return table.getSelectionModel().getSelectedItems().stream()
                .map(ObjectProperty::get)
                .toList();
    }

    /** Sorts without a mouse. Choosing a column again reverses it. */
    public MenuButton sortMenu(String usualOrder) {
        MenuButton menu = new MenuButton("Sort");
        menu.setMinWidth(Region.USE_PREF_SIZE);
        MenuItem usual = new MenuItem(usualOrder);
        usual.setOnAction(event -> table.getSortOrder().clear());
        menu.getItems().add(usual);
        for (TableColumn<ObjectProperty<T>, ?> column : table.getColumns().filtered(TableColumn::isSortable)) {
            MenuItem item = new MenuItem(column.getText());
            item.setOnAction(event -> {
                boolean ascending =
                        table.getSortOrder().contains(column) && column.getSortType() == TableColumn.SortType.ASCENDING;
                column.setSortType(ascending ? TableColumn.SortType.DESCENDING : TableColumn.SortType.ASCENDING);
                table.getSortOrder().setAll(List.of(column));
            });
            menu.getItems().add(item);
        }
        return menu;
    }

    /** A button for the selected item, enabled when that qualifies. */
    public Button action(String text, Ikon icon, Predicate<T> qualifies, Consumer<T> action) {
        return Controls.enabled(
                selected.map(qualifies::test), Controls.button(text, icon, () -> action.accept(selected.getValue())));
    }

    private Comparator<T> order(TableColumn<?, ?> column) {
        Comparator<T> order = requireNonNull(orders.get(column));
        return column.getSortType() == TableColumn.SortType.ASCENDING ? order : order.reversed();
    }

    /** Keeps its nodes, even while it is empty: making and styling new ones costs far more than changing their text. */
    private static final class ViewCell<T> extends TableCell<ObjectProperty<T>, T> {
        private final ObjectProperty<T> shown = new SimpleObjectProperty<>();
        private final Function<ObservableValue<T>, Node> view;

        ViewCell(Function<ObservableValue<T>, Node> view) {
            this.view = view;
        }

        @Override
        protected void updateItem(@Nullable T item, boolean empty) {
            super.updateItem(item, empty);
            boolean filled = !empty && item != null;
            if (filled) {
                shown.set(item);
                if (getGraphic() == null) {
                    setGraphic(view.apply(shown));
                }
            }
            Node content = getGraphic();
            if (content != null) {
                content.setVisible(filled);
                setAccessibleText(
                        !filled
                                ? null
                                : content instanceof Labeled label ? label.getText() : content.getAccessibleText());
            }
        }
    }
}
