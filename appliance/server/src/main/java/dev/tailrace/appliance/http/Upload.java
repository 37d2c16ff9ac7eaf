package dev.tailrace.appliance.http;

import dev.tailrace.api.InputLimits;
import dev.tailrace.api.faults.ApplianceFault;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.Content;

/** Collects a request's body as it arrives, without holding a thread. */
final class Upload implements Runnable {
    /** A client that is cut off while it sends sees a reset and not the fault, so this much more is read and dropped. */
    private static final long DRAIN = 16 << 20;

    private final Content.Source source;
    private final int limit;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final CompletableFuture<byte[]> result = new CompletableFuture<>();
    private long length;

    private Upload(Content.Source source, int limit) {
        this.source = source;
        this.limit = limit;
    }

    static CompletableFuture<byte[]> read(Content.Source source, int limit) {
        var upload = new Upload(source, limit);
        upload.run();
        return upload.result;
    }

    @Override
    public void run() {
        while (!result.isDone()) {
            Content.Chunk chunk = source.read();
            if (chunk == null) {
                source.demand(this);
                return;
            }
            if (Content.Chunk.isFailure(chunk)) {
                result.completeExceptionally(
                        ApplianceFault.REQUEST_MALFORMED.exception("The request's body broke off.", "Send it again."));
                return;
            }
            take(chunk);
        }
    }

    private void take(Content.Chunk chunk) {
        length += chunk.remaining();
        // A body that announces too great a length is not kept at all.
        if (length <= limit && source.getLength() <= limit) {
            byte[] part = new byte[chunk.remaining()];
            chunk.getByteBuffer().get(part);
            bytes.writeBytes(part);
        }
        boolean last = chunk.isLast();
        chunk.release();
        if (last && length <= limit) {
            result.complete(bytes.toByteArray());
        } else if (last || length > limit + DRAIN) {
            result.completeExceptionally(InputLimits.bodyTooLarge(limit));
        }
    }
}
