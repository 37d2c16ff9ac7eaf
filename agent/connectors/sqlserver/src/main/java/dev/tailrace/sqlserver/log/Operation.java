package dev.tailrace.sqlserver.log;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a record does, by the server's name less {@code LOP_}. Reading stops before any other. */
public enum Operation {
    FORMAT_PAGE(0x01, Reach.PAGE),
    INSERT_ROWS(0x02, Reach.ROWS),
    DELETE_ROWS(0x03, Reach.ROWS),
    MODIFY_ROW(0x04, Reach.ROWS),
    MODIFY_HEADER(0x05, Reach.PAGE),
    MODIFY_COLUMNS(0x06, Reach.ROWS),
    SET_BITS(0x07, Reach.PAGE),
    SET_FREE_SPACE(0x0A, Reach.PAGE),
    DELETE_SPLIT(0x0B, Reach.ROWS),
    UNDO_DELETE_SPLIT(0x0C, Reach.NONE),
    EXPUNGE_ROWS(0x0D, Reach.ROWS),
    FILE_HDR_MODIFY(0x10, Reach.PAGE),
    CLEAR_GAM_BITS(0x11, Reach.PAGE),
    COUNT_DELTA(0x12, Reach.PAGE),
    ROOT_CHANGE(0x13, Reach.PAGE),
    COMPRESSION_INFO(0x14, Reach.NONE),
    INSYSXACT(0x16, Reach.PAGE),
    REMOVE_VERSION_INFO(0x7E, Reach.ROWS),
    BEGIN_XACT(0x80, Reach.NONE),
    COMMIT_XACT(0x81, Reach.NONE),
    ABORT_XACT(0x82, Reach.NONE),
    PREP_XACT(0x83, Reach.NONE),
    MARK_SAVEPOINT(0x84, Reach.NONE),
    FORGET_XACT(0x85, Reach.NONE),
    HOBT_DDL(0x89, Reach.NONE),
    IDENT_NEWVAL(0x8A, Reach.NONE),
    HOBT_DELTA(0x8C, Reach.NONE),
    LOCK_XACT(0x8D, Reach.NONE),
    BP_DBVER(0x94, Reach.NONE),
    COPY_VERSION_INFO(0x95, Reach.NONE),
    BEGIN_CKPT(0x96, Reach.NONE),
    XACT_CKPT(0x98, Reach.NONE),
    END_CKPT(0x99, Reach.NONE),
    CREATE_ALLOCCHAIN(0xB0, Reach.NONE),
    REPL_COMMAND(0xC8, Reach.NONE),
    BEGIN_UPDATE(0xC9, Reach.NONE),
    END_UPDATE(0xCA, Reach.NONE),
    TEXT_POINTER(0xCB, Reach.NONE),
    TEXT_INFO_BEGIN(0xCC, Reach.NONE),
    TEXT_INFO_END(0xCD, Reach.NONE),
    REPL_NOOP(0xCE, Reach.NONE),
    TEXT_VALUE(0xCF, Reach.NONE),
    SHRINK_NOOP(0xD3, Reach.NONE),
    BULK_EXT_ALLOCATION(0xD6, Reach.UNSEEN_ROWS),
    RANGE_INSERT(0xDC, Reach.UNSEEN_ROWS),
    INVALIDATE_CACHE(0xDD, Reach.NONE),
    CSI_ROWGROUP(0xDF, Reach.UNSEEN_ROWS);

    /** How much of an operation's effect can be followed. */
    public enum Reach {
        /** It adds, removes or changes rows of the page that it names. */
        ROWS,
        /** It names a page, and changes only its header, its maps or its counters. */
        PAGE,
        /** It changes no table's content. If it does alter a page, that shows as a break in the page's chain of LSNs. */
        NONE,
        /** It changes a table's content in a way that is not decoded. */
        UNSEEN_ROWS
    }

    private static final Map<Integer, Operation> BY_CODE =
            Stream.of(values()).collect(Collectors.toMap(operation -> operation.code, operation -> operation));

    private final int code;
    private final Reach reach;

    Operation(int code, Reach reach) {
        this.code = code;
        this.reach = reach;
    }

    static Optional<Operation> of(int code) {
        return Optional.ofNullable(BY_CODE.get(code));
    }

    public int code() {
        return code;
    }

    public Reach reach() {
        return reach;
    }

    public boolean namesPage() {
        return reach == Reach.ROWS || reach == Reach.PAGE;
    }
}
