package dev.tailrace.mysql.load;

import dev.tailrace.spi.source.Allowance;

/** The largest row that a reader takes, and whom it asks for the memory. */
record RowLimit(int bytes, Allowance allowance) {}
