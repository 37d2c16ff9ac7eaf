package dev.tailrace.spi.source;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.spi.tables.Reshape;

/** What a source can say of something that happened to a table other than a change of rows. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Evolution.Reshaped.class, name = "reshaped"),
    @JsonSubTypes.Type(value = Evolution.Unlogged.class, name = "unlogged"),
    @JsonSubTypes.Type(value = Evolution.Detached.class, name = "detached")
})
public sealed interface Evolution {
    /** How much of a reshape is sure. */
    enum Proof {
        /** It is what happened, and it leaves a copy with the very rows that the source has. */
        EXACT,
        /** It is what happened to the columns, and what became of their values is not known. */
        COLUMNS_ONLY,
        /** It may not be what happened, or it may lose data. It is for an operator to judge. */
        NONE
    }

    /**
     * The columns or the key changed or, with no changes, nothing did that matters to a copy.
     *
     * @param why what stands in the way of an exact proof, as a sentence that quotes no row; empty for an exact one
     */
    record Reshaped(Reshape reshape, Proof proof, String why) implements Evolution {}

    /** Rows may have changed with no trace in the log, which goes on carrying the table's changes. */
    record Unlogged(Fault fault) implements Evolution {}

    /** The log no longer carries the changes of the table that has this name. */
    record Detached(Fault fault) implements Evolution {}
}
