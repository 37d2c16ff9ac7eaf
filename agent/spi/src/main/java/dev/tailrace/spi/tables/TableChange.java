package dev.tailrace.spi.tables;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.jspecify.annotations.Nullable;

/** One step of a {@link Reshape}. A column goes by its new name, unless it is dropped. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = TableChange.Added.class, name = "added"),
    @JsonSubTypes.Type(value = TableChange.Dropped.class, name = "dropped"),
    @JsonSubTypes.Type(value = TableChange.Renamed.class, name = "renamed"),
    @JsonSubTypes.Type(value = TableChange.Retyped.class, name = "retyped"),
    @JsonSubTypes.Type(value = TableChange.Loosened.class, name = "loosened"),
    @JsonSubTypes.Type(value = TableChange.Rekeyed.class, name = "rekeyed")
})
public sealed interface TableChange {
    /**
     * A new column.
     *
     * @param fill what the rows that are there take, in hex, in the encoding of its {@link LogicalType}. With none they take
     *     NULL, and so the target's column takes NULL whatever the source's does
     */
    record Added(String column, @Nullable String fill) implements TableChange {}

    record Dropped(String column) implements TableChange {}

    record Renamed(String from, String to) implements TableChange {}

    record Retyped(String column) implements TableChange {}

    /** It takes NULL now. */
    record Loosened(String column) implements TableChange {}

    /** Other columns identify a row now, or none do. */
    record Rekeyed() implements TableChange {}
}
