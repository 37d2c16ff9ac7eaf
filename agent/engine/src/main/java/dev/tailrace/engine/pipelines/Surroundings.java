package dev.tailrace.engine.pipelines;

import dev.tailrace.engine.load.LoadQueue;
import dev.tailrace.engine.memory.Memory;
import dev.tailrace.engine.plan.Databases;
import dev.tailrace.engine.spool.Volume;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.twoway.Scribes;
import java.nio.file.Path;
import javax.crypto.SecretKey;

/** What all pipelines of an agent share. */
public record Surroundings(
        Path folder,
        SecretKey spoolKey,
        Databases databases,
        Limits limits,
        Scheduler scheduler,
        Disk disk,
        Memory memory,
        LoadQueue loads,
        Scribes scribes,
        Runnable onStateChange) {
    public Volume volume() {
        return new Volume(disk, folder);
    }
}
