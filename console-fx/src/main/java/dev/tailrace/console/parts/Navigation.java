package dev.tailrace.console.parts;

import dev.tailrace.api.tables.TableName;

/** Where a page can send the user. */
public interface Navigation {
    void overview();

    void pipeline(String name);

    /** A pipeline's page, at its Compare tab. */
    void compares(String pipeline);

    /** The Schemas page, at one table. */
    void schema(String pipeline, String target, TableName table);

    /** Opens the wizard, with its draft if there is one. */
    void newPipeline();
}
