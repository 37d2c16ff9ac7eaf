package dev.tailrace.mutation;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.Socket;

/** A socket that is connected to nothing. Its peer says these bytes and hangs up, and what is written to it is dropped. */
public class Playback extends Socket {
    private final InputStream said;

    public Playback(byte[] said) {
        this.said = new ByteArrayInputStream(said);
    }

    /** Takes the place of the socket in a session that has logged in, which spares each input a login of its own. */
    public <T> void plugInto(Class<T> type, T session) throws ReflectiveOperationException {
        Field socket = type.getDeclaredField("socket");
        socket.setAccessible(true);
        socket.set(session, this);
    }

    @Override
    public InputStream getInputStream() {
        return said;
    }

    @Override
    public OutputStream getOutputStream() {
        return OutputStream.nullOutputStream();
    }

    @Override
    public InetAddress getInetAddress() {
        return InetAddress.getLoopbackAddress();
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It touches nothing.
    public void setSoTimeout(int millis) {}
}
