package dev.tailrace.testkit.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class MachineTest {
    @Test
    void aFreePortCanBeListenedOnAndCannotBeClaimedAgain() throws IOException {
        var address = new InetSocketAddress(InetAddress.getAllByName(Machine.LOOPBACK)[0], Machine.freePort());

        assertThatThrownBy(() -> new DatagramSocket(address).close()).isInstanceOf(BindException.class);
        try (ServerSocket server = new ServerSocket();
                ServerSocket other = Machine.listen()) {
            server.bind(address);
            assertThat(other.getLocalPort()).isGreaterThan(address.getPort());
        }
    }
}
