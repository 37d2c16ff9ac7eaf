package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;

/** Faults of the commands that are run on a server's own machine. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum HostFault implements FaultCode {
    SERVICE_NOT_CHANGED(
            OPERATOR,
            "A service could not be installed, started or removed.",
            "Run the command as root or as an administrator, and mend what the message names."),
    BACKUP_PASSPHRASE_MISSING(
            OPERATOR,
            "A backup is encrypted, and no passphrase of at least 12 characters was given.",
            "Put one in the variable TAILRACE_BACKUP_PASSPHRASE."),
    BACKUP_UNREADABLE(
            OPERATOR,
            "The file is not a whole backup, or the passphrase is wrong. Nothing was restored.",
            "Check TAILRACE_BACKUP_PASSPHRASE, or use another copy of the backup."),
    STORE_TOO_NEW(
            OPERATOR,
            "A later release wrote the appliance's data, which was left untouched.",
            "Run that release or a later one, or restore a backup from before the upgrade."),
    BUNDLE_REFUSED(
            OPERATOR,
            "The bundle is not signed with the trusted key, or is not as it was signed. Nothing was imported.",
            "Fetch it again. If it was built with another key, name that with --key."),
    CONSOLE_CERTIFICATE_UNUSABLE(
            OPERATOR,
            "The certificate or the key for the console's port cannot be read, or they do not belong together.",
            "Give the chain and its unencrypted RSA or EC key, both in PEM.");

    private final Explanation explanation;

    HostFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
