package dev.tailrace.sqlserver.pages;

import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.rows.StoredRow;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The bytes of a row that an update replaces. Unless its table is marked for replication, the log has no more of the row. */
public record Edit(List<Fragment> fragments, boolean compensates) {
    /**
     * One run of bytes.
     *
     * @param offset in the row, once the fragments before it are applied
     * @param before zeros in a compensation, which gives only their count
     */
    public record Fragment(int offset, Span before, Span after) {}

    /** Of a {@code MODIFY_ROW} or a {@code MODIFY_COLUMNS}. */
    public static Edit of(LogRecord record) {
        List<Span> elements = record.elements();
        if (elements.size() < 2) {
            throw new MalformedException("an update has no bytes");
        }
        if (record.operation() == Operation.MODIFY_ROW) {
            Span fixed = record.fixed();
            return new Edit(
                    List.of(fragment(record, fixed.u16(56), fixed.u16(58), elements.get(0), elements.get(1))),
                    record.compensates());
        }
        // After the offsets, the lengths, the key and the locks come the old and new bytes of each.
        int count = elements.get(1).length() / Short.BYTES;
        if (elements.size() < 4 + 2 * count) {
            throw new MalformedException("an update lacks some of its bytes");
        }
        return new Edit(
                IntStream.range(0, count)
                        .mapToObj(index -> fragment(
                                record,
                                elements.get(0).u16(4 * index + 2),
                                elements.get(1).u16(2 * index),
                                elements.get(4 + 2 * index),
                                elements.get(5 + 2 * index)))
                        .toList(),
                record.compensates());
    }

    /** The old row, if the record has all of it. */
    public Optional<Span> wholeBefore() {
        return fragments.size() == 1
                        && fragments.get(0).offset() == 0
                        && !compensates
                        && StoredRow.isWhole(fragments.get(0).before())
                ? Optional.of(fragments.get(0).before())
                : Optional.empty();
    }

    /** Whether it changes any of some bytes among the row's fixed columns. */
    public boolean changes(int offset, int length) {
        return fragments.stream()
                .anyMatch(fragment -> IntStream.range(offset - fragment.offset(), offset - fragment.offset() + length)
                        .anyMatch(at -> at >= 0
                                && at
                                        < Math.min(
                                                fragment.before().length(),
                                                fragment.after().length())
                                && fragment.before().u8(at) != fragment.after().u8(at)));
    }

    /** The new row; or null if the old is too short, or is to be checked and lacks the bytes that the record replaces. */
    public @Nullable Span applyTo(Span row, boolean checked) {
        Span result = row;
        for (Fragment fragment : fragments) {
            int length = fragment.before().length();
            if (fragment.offset() + length > result.length()
                    || (checked
                            && !compensates
                            && !result.slice(fragment.offset(), length).equals(fragment.before()))) {
                return null;
            }
            result = result.replacing(fragment.offset(), length, fragment.after());
        }
        return result.length() > PageImage.BYTES ? null : result;
    }

    /**
     * The old row; or null as from {@link #applyTo}. The zeros that a compensation leaves pass the check, and are replaced when the
     * record that it undid is reverted too.
     */
    public @Nullable Span revert(Span row, boolean checked) {
        Span result = row;
        for (int index = fragments.size() - 1; index >= 0; index--) {
            Fragment fragment = fragments.get(index);
            if (fragment.offset() + fragment.after().length() > result.length()) {
                return null;
            }
            Span found = result.slice(fragment.offset(), fragment.after().length());
            if (checked && !found.equals(fragment.after()) && !found.isZero()) {
                return null;
            }
            result = result.replacing(fragment.offset(), found.length(), fragment.before());
        }
        return result.length() > PageImage.BYTES ? null : result;
    }

    private static Fragment fragment(LogRecord record, int offset, int replaced, Span before, Span after) {
        if (replaced > PageImage.BYTES || (!record.compensates() && before.length() != replaced)) {
            throw new MalformedException("an update's lengths disagree");
        }
        return new Fragment(offset, record.compensates() ? Span.of(new byte[replaced]) : before, after);
    }
}
