package dev.tailrace.host.services;

import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.Server;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The unit that runs a server.
 *
 * @param home the folder of its distribution
 * @param javaHome absent when that has a runtime of its own
 */
public record SystemdUnit(
        Server server, String home, @Nullable String javaHome, String dataDir) {
    /** As the packages install it. */
    public static SystemdUnit standard(Server server) {
        return new SystemdUnit(server, "/opt/tailrace/" + server.noun(), null, "/var/lib/" + server.program());
    }

    public String fileName() {
        return server.program() + ".service";
    }

    public String text() {
        return """
                [Unit]
                Description=%1$s
                Wants=network-online.target
                After=network-online.target
                StartLimitIntervalSec=0

                [Service]
                User=%2$s
                ExecStart=%3$s run --data-dir %4$s
                Environment=TAILRACE_LOG_DIR=/var/log/%2$s%5$s
                EnvironmentFile=-/etc/tailrace/%6$s.env
                LogsDirectory=%2$s
                LogsDirectoryMode=0750
                Restart=on-failure
                RestartSec=10
                SuccessExitStatus=143
                TimeoutStopSec=40
                LimitNOFILE=65536
                UMask=0077

                ReadWritePaths=%4$s
                ProtectSystem=strict
                ProtectHome=%7$s
                PrivateTmp=true
                PrivateDevices=true
                NoNewPrivileges=true
                CapabilityBoundingSet=
                ProtectClock=true
                ProtectControlGroups=true
                ProtectHostname=true
                ProtectKernelLogs=true
                ProtectKernelModules=true
                ProtectKernelTunables=true
                ProtectProc=invisible
                RestrictAddressFamilies=AF_INET AF_INET6 AF_UNIX AF_NETLINK
                RestrictNamespaces=true
                RestrictRealtime=true
                RestrictSUIDSGID=true
                LockPersonality=true
                RemoveIPC=true
                SystemCallArchitectures=native
                SystemCallFilter=@system-service
                SystemCallErrorNumber=EPERM

                [Install]
                WantedBy=multi-user.target
                """.formatted(
                        server.purpose(),
                        server.program(),
                        quote(home + "/bin/" + server.program()),
                        quote(dataDir),
                        javaHome == null ? "" : " " + quote("JAVA_HOME=" + javaHome),
                        server.noun(),
                        // A database may keep its log in its owner's home.
                        server == Server.BROKER ? "read-only" : "true");
    }

    private static String quote(String path) {
        if (Pattern.compile("[\"'\\\\%$\\p{Cc}]").matcher(path).find()) {
            throw HostFault.SERVICE_NOT_CHANGED.exception(
                    "systemd would not take " + path + " as it is written.",
                    "Choose a folder without a quote, a backslash, a percent sign or a dollar sign.");
        }
        return '"' + path + '"';
    }
}
