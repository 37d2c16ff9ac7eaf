package dev.tailrace.relay.calls;

/**
 * One use of a source, which has a channel to itself. The names of these records and of their components are part of the protocol.
 * What must outlast a call has a handle, which the caller numbers.
 *
 * @param <R> the answer
 */
public sealed interface Call<R extends Record> permits SourceCall, CatalogCall, HoldCall, ReadCall {
    /** Does it on the capture agent. Keys and rows pass on the exchange, before the answer. */
    R answer(Desk desk, Exchange exchange);

    record Done() {
        static Done after(Runnable work) {
            work.run();
            return new Done();
        }
    }

    record Truth(boolean holds) {}

    record Text(String text) {}
}
