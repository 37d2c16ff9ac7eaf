package dev.tailrace.broker.server;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.broker.server.files.AuditLog;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.daemon.MemberCommands;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A broker's own options, and the files that it keeps. */
final class BrokerDuty implements MemberCommands.Duty {
    private static final String SETTINGS = "settings";
    private static final String ADMISSIONS = "agents";

    @Option(
            names = "--allow-paths",
            paramLabel = "FOLDER",
            description = "A folder to serve, with those below it. Repeat it, or separate several by commas.")
    private List<String> allowPaths = new ArrayList<>();

    @Option(
            names = "--allow-from",
            paramLabel = "ADDRESS",
            split = ",",
            description =
                    "IP addresses and CIDR ranges from which agents may connect. Default: this machine's loopback.")
    private List<String> allowFrom = new ArrayList<>();

    @Option(names = "--listen", paramLabel = "HOST:PORT", description = "Default: 0.0.0.0:7003.")
    private String listen = "";

    @Override
    public Member member() {
        return Member.BROKER;
    }

    /** Before all else, because a stray quote swallows the options that follow it. */
    @Override
    public void check(Path dataDir) throws IOException {
        if (!allowPaths.isEmpty()) {
            Settings.of(new Settings.Text(allowPaths, allowFrom, listen).or(Settings.Text.DEFAULTS), dataDir);
        }
    }

    @Override
    public MemberFolder open(Path dataDir) {
        return MemberFolder.open(Member.BROKER, dataDir, List.of(), BrokerDuty::isOwn);
    }

    @Override
    public void remember(MemberFolder folder) throws IOException {
        folder.file(SETTINGS).writeJson(settings(folder).text());
    }

    @Override
    public Fault work(MemberFolder folder, Identity identity, ApplianceClient appliance)
            throws IOException, InterruptedException {
        return new Service(identity, settings(folder), new AuditLog(folder.root()), folder.file(ADMISSIONS))
                .run(appliance);
    }

    private Settings settings(MemberFolder folder) throws IOException {
        Settings.Text remembered =
                folder.file(SETTINGS).readJson(Settings.Text.class).orElse(Settings.Text.DEFAULTS);
        return Settings.of(new Settings.Text(allowPaths, allowFrom, listen).or(remembered), folder.root());
    }

    private static boolean isOwn(String file) {
        return file.equals(SETTINGS) || file.equals(ADMISSIONS) || file.startsWith(AuditLog.NAME);
    }
}
