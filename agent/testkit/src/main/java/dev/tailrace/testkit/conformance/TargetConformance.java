package dev.tailrace.testkit.conformance;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** The suite for every target that is a database: its contracts called directly, then pipelines that write to it. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
public abstract class TargetConformance
        implements TargetCatalogTests, TableWriterTests, LedgerTests, ReshapeTests, ResyncTests, LoadTests, ApplyTests {
    @AutoClose
    private final Rig rig;

    /** The source, where the pipelines read, may be any engine that passes {@link SourceConformance} */
    protected TargetConformance(EngineFixture source, EngineFixture target) {
        rig = new Rig(source, target);
    }

    @Override
    public final Rig rig() {
        return rig;
    }
}
