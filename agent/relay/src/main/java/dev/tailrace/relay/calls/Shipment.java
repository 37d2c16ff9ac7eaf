package dev.tailrace.relay.calls;

/**
 * What comes with a frame of the capture spool, or in place of one while there is none.
 *
 * @param place where the frame ends, among the bytes of this opening of the spool; 0 with no frame
 * @param sourceMicros the source's clock when this was sent
 * @param delayMicros how old the changes were by then
 * @param statements what capture has sent to the source since the last one
 */
public record Shipment(long place, long sourceMicros, long delayMicros, long statements) {
    public boolean hasFrame() {
        return place > 0;
    }
}
