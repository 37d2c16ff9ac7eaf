package dev.tailrace.host.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Windows' way of closing a file to other users. */
final class AccessLists {
    private static final String SERVICE_ACCOUNTS = "nt service\\tailrace-";

    private AccessLists() {}

    static void restrict(Path path, boolean folder) throws IOException {
        AclFileAttributeView acl = Files.getFileAttributeView(path, AclFileAttributeView.class);
        // A service's folder was closed when it was installed, and must stay open to both the service and the
        // administrators.
        if (acl == null || acl.getAcl().stream().anyMatch(AccessLists::isForAService)) {
            return;
        }
        Set<AclEntryFlag> flags = folder ? Set.of(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT) : Set.of();
        // What an elevated user makes is owned by Administrators, so the owner alone would lock that user out.
        acl.setAcl(Stream.concat(Stream.of(acl.getOwner()), currentUser(path).stream())
                .distinct()
                .map(principal -> AclEntry.newBuilder()
                        .setType(AclEntryType.ALLOW)
                        .setPrincipal(principal)
                        .setPermissions(AclEntryPermission.values())
                        .setFlags(flags)
                        .build())
                .toList());
    }

    private static boolean isForAService(AclEntry entry) {
        return entry.principal().getName().toLowerCase(Locale.ROOT).startsWith(SERVICE_ACCOUNTS);
    }

    private static Optional<UserPrincipal> currentUser(Path path) throws IOException {
        try {
            return Optional.of(path.getFileSystem()
                    .getUserPrincipalLookupService()
                    .lookupPrincipalByName(System.getProperty("user.name", "")));
        } catch (UserPrincipalNotFoundException serviceAccount) {
            return Optional.empty();
        }
    }
}
