package dev.tailrace.client.daemon;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Proxies;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Invitation;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import dev.tailrace.client.enrolment.Membership;
import dev.tailrace.client.enrolment.Renewal;
import dev.tailrace.host.logs.RotatingLog;
import dev.tailrace.host.services.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands {@code run} and {@code install}, as far as they are the same for an agent and a broker. */
public final class MemberCommands {
    private static final Duration JOIN_PATIENCE = Duration.ofSeconds(30);

    private MemberCommands() {}

    /** What is a program's own. */
    public interface Duty {
        Member member();

        /** Refuses options that cannot be used, before anything is made. */
        default void check(Path dataDir) throws IOException {}

        MemberFolder open(Path dataDir);

        /** Stores the options that later runs should have too. */
        default void remember(MemberFolder folder) throws IOException {}

        /** Works until the thread is interrupted or the member is revoked, and returns what to tell the user of that. */
        Fault work(MemberFolder folder, Identity identity, ApplianceClient appliance)
                throws IOException, InterruptedException;
    }

    /** Joins if need be, and works. */
    public abstract static class Run implements Callable<Integer> {
        @Option(
                names = "--data-dir",
                required = true,
                order = -1,
                paramLabel = "FOLDER",
                description = "Where it keeps its identity and all else that it stores.")
        private Path dataDir = Path.of("");

        @Mixin
        private final JoinOptions joining = new JoinOptions();

        protected abstract Duty duty();

        @Override
        public final Integer call() throws IOException {
            Duty duty = duty();
            duty.check(dataDir);
            Invitation invitation = joining.invitation(duty.member(), dataDir);
            try (Termination termination = new Termination();
                    MemberFolder folder = duty.open(dataDir)) {
                RotatingLog.of(duty.member().server(), folder.root()).begin();
                duty.remember(folder);
                Membership membership = membership(folder, invitation);
                Identity identity = membership.identity();
                while (true) {
                    Fault refusal;
                    try (Renewal line = new Renewal(folder, identity, Proxies.fromEnvironment(), Clock.systemUTC())) {
                        refusal = duty.work(folder, identity, line.client());
                    }
                    identity = membership.replace(identity).orElseThrow(() -> new FaultException(refusal));
                }
            } catch (InterruptedException terminated) {
                return ExitCode.OK;
            }
        }
    }

    /** Joins if need be, and leaves the work to a service, which therefore never sees the join code. */
    public abstract static class Install implements Callable<Integer> {
        public static final String DESCRIPTION =
                "Joins an appliance if need be, and starts as a service of this machine.%nRun it again to change a setting, or after an upgrade. It keeps all data.";

        @Option(names = "--data-dir", order = -1, paramLabel = "FOLDER", description = Installation.DATA_DIR_HELP)
        private @Nullable Path dataDir;

        @Mixin
        private final JoinOptions joining = new JoinOptions();

        protected abstract Duty duty();

        @Override
        public final Integer call() throws InterruptedException {
            Duty duty = duty();
            System.out.println(new Installation(duty.member().server()).install(dataDir, path -> {
                duty.check(path);
                Invitation invitation = joining.invitation(duty.member(), path);
                try (MemberFolder folder = duty.open(path)) {
                    duty.remember(folder);
                    Identity identity = membership(folder, invitation).honouredIdentity();
                    System.out.printf(
                            "%s has joined %s, with the fingerprint %s.%nUnless that has been done, approve it: tailrace %s approve %1$s%n",
                            identity.name(),
                            identity.appliance(),
                            identity.fingerprint(),
                            duty.member().noun());
                }
            }));
            return ExitCode.OK;
        }
    }

    private static Membership membership(MemberFolder folder, Invitation invitation) {
        return new Membership(folder, invitation, Host.current(), Proxies.fromEnvironment(), JOIN_PATIENCE);
    }
}
