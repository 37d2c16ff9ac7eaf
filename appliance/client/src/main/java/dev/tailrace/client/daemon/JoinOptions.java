package dev.tailrace.client.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.PinnedJoinCode;
import dev.tailrace.client.enrolment.Invitation;
import dev.tailrace.client.enrolment.Member;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which an agent or a broker joins. */
final class JoinOptions {
    @Option(names = "--appliance", paramLabel = "URL", description = "The appliance's address. It is remembered.")
    private @Nullable String appliance;

    @Option(
            names = "--join-code",
            paramLabel = "CODE",
            description = "From the appliance. Default: the variable TAILRACE_JOIN_CODE.")
    private @Nullable String joinCode;

    @Option(names = "--join-code-stdin", description = "Read the join code from standard input.")
    private boolean joinCodeOnStdin;

    @Option(names = "--name", paramLabel = "NAME", description = "The name to join under. Default: the machine's.")
    private @Nullable String name;

    /** Refuses a data folder that is not there when there is no code either, so that a mistyped one is not made. */
    Invitation invitation(Member member, Path dataDir) throws IOException {
        Invitation invitation =
                new Invitation(appliance == null ? null : ApplianceAddress.parse(appliance), joinCode(), name);
        if (invitation.code() == null && Files.notExists(dataDir)) {
            throw member.cannotJoin()
                    .exception("There is no folder " + dataDir.toAbsolutePath() + ", and no join code was given.");
        }
        return invitation;
    }

    private @Nullable PinnedJoinCode joinCode() throws IOException {
        if (joinCodeOnStdin || "-".equals(joinCode)) {
            String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            // PowerShell may put a byte order mark before what it pipes.
            return PinnedJoinCode.parse(line == null ? "" : line.replace("\uFEFF", ""));
        }
        if (joinCode != null) {
            return PinnedJoinCode.parse(joinCode);
        }
        String variable = System.getenv().getOrDefault("TAILRACE_JOIN_CODE", "");
        return variable.isBlank() ? null : PinnedJoinCode.parse(variable);
    }
}
