package dev.tailrace.spi.cutover;

import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a source can tell a cut-over. Nothing here changes it. Each list of tables is a pipeline's. */
public interface SourceCutover {
    Survey survey(List<TableName> tables);

    /** The record that a survey is. A relay carries it as JSON. */
    Class<? extends Survey> surveyType();

    /** Those that number these tables' columns, and the sequences that belong to no other table. */
    List<Counter> counters(List<TableName> tables);

    Writers writers(List<TableName> tables);

    /**
     * The open transactions that are writing to some tables.
     *
     * @param sessions each as a DBA would look for it, such as "session 812 of user shop"
     * @param unseen a sentence on those that this login cannot see
     */
    record Writers(List<String> sessions, @Nullable String unseen) {}
}
