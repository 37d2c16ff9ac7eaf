package dev.tailrace.mutation;

/** Reads input to its end, as the product would. */
@FunctionalInterface
public interface Parser<T> {
    void parse(T input) throws Exception;
}
