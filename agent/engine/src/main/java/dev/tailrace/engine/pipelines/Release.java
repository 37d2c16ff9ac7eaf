package dev.tailrace.engine.pipelines;

import dev.tailrace.spi.source.Source;
import java.util.function.Consumer;

/** Ends a load's hold on its source, and deletes the spool. It does nothing once that is done. */
record Release(PipelineFolder folder, Journal journal) implements Consumer<Attempt> {
    @Override
    public void accept(Attempt attempt) {
        long load = attempt.assignment().load();
        PipelineFolder.Note note = folder.note();
        if (note != null && note.load() == load && note.stage() == PipelineFolder.Stage.RELEASED) {
            return;
        }
        Source source = attempt.ends().source();
        if (note != null
                && note.stage() != PipelineFolder.Stage.RELEASED
                && !source.catalog().succeeds(note.source())) {
            journal.warning(
                    "The source's address now leads to another database. The one that was loaded may still hold its log for the pipeline.");
        }
        source.hold(attempt.tenure()).release();
        folder.deleteSpool();
        folder.save(PipelineFolder.Note.released(load));
    }
}
