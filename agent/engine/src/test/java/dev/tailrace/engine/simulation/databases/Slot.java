package dev.tailrace.engine.simulation.databases;

/** What one load of one pipeline holds on a source. */
public final class Slot {
    final String pipelineId;
    final long load;

    /** The latest that has taken or inspected it. */
    long epoch;

    long confirmed;
    long peakBytes;
    boolean overrun;

    /** The connection of the latest stream. */
    Link reader;

    Slot(String pipelineId, long load, long epoch, long start) {
        this.pipelineId = pipelineId;
        this.load = load;
        this.epoch = epoch;
        confirmed = start;
    }

    public String pipelineId() {
        return pipelineId;
    }

    public long load() {
        return load;
    }

    /** The source has no log before this. */
    public long confirmed() {
        return confirmed;
    }

    /** The most log that it has ever held. */
    public long peakBytes() {
        return peakBytes;
    }

    /** Whether it went past the source's limit, so that the source dropped the log. */
    public boolean isOverrun() {
        return overrun;
    }

    void claim(long by) {
        if (epoch < by) {
            epoch = by;
            evictReader();
        }
    }

    void evictReader() {
        if (reader != null) {
            reader.close();
        }
    }
}
