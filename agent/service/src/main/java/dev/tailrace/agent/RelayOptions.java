package dev.tailrace.agent;

import dev.tailrace.agent.storage.DataFolder;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.relay.link.Listener;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Where an agent listens for capture agents. It is remembered until it is given again. */
final class RelayOptions {
    private static final BrokerAddress EVERYWHERE = new BrokerAddress("0.0.0.0", RelayAddress.DEFAULT_PORT);

    /** As stored. */
    record Remembered(BrokerAddress relayListen) {}

    @Option(
            names = "--relay-listen",
            paramLabel = "HOST:PORT",
            converter = Form.class,
            description =
                    "Where it listens for capture agents, which it does only while it has a relay address. It is remembered. Default: 0.0.0.0:7420.")
    private @Nullable BrokerAddress listen;

    void remember(DataFolder folder) {
        if (listen != null) {
            folder.settings().writeJson(new Remembered(listen));
        }
    }

    static BrokerAddress remembered(DataFolder folder) {
        return folder.settings()
                .readJson(Remembered.class)
                .map(Remembered::relayListen)
                .orElse(EVERYWHERE);
    }

    static final class Form implements CommandLine.ITypeConverter<BrokerAddress> {
        @Override
        public BrokerAddress convert(String text) {
            return Listener.address(text)
                    .orElseThrow(() -> new CommandLine.TypeConversionException(
                            "Write it as HOST:PORT, such as " + EVERYWHERE + "."));
        }
    }
}
