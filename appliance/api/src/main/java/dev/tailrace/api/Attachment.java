package dev.tailrace.api;

import java.io.IOException;
import java.io.InputStream;

/** An answer that is not JSON. A client streams it to where it should go. */
public interface Attachment {
    String mediaType();

    long bytes();

    InputStream open() throws IOException;
}
