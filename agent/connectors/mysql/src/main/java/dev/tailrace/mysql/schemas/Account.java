package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.catalog.Words;
import dev.tailrace.mysql.statements.Edit;
import dev.tailrace.mysql.statements.Effect;
import dev.tailrace.mysql.statements.Effects;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.mysql.statements.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one statement did to one table, as a stream tells it. It is judged only where a target comes to it, since the target's
 * copy may have been made later.
 *
 * @param fate null when the name still means the same table
 * @param how what became of the name or, with no fate, how rows came or went; empty when neither happened
 * @param cascades whether it got a foreign key whose actions the server does not log
 * @param alteration the statement, if it may have changed columns
 */
public record Account(
        Effect.@Nullable Fate fate,
        String how,
        boolean cascades,
        @Nullable LoggedStatement alteration) {
    public static final Account NOTHING = new Account(null, "", false, null);

    private static final String VERSION = "1";

    /** With a further effect of the statement. Of the tables that pass through a name, the last counts. */
    public Account and(Effect effect, LoggedStatement statement) {
        if (effect instanceof Effect.Replaced replaced) {
            return new Account(replaced.fate(), replaced.how(), cascades, alteration);
        }
        return new Account(
                fate,
                effect instanceof Effect.Unlogged unlogged && fate == null ? unlogged.how() : how,
                cascades || effect instanceof Effect.Cascades,
                effect instanceof Effect.Altered ? statement : alteration);
    }

    public static Account parse(String text) {
        return Words.read(
                text,
                VERSION,
                "the account of a schema change",
                words -> new Account(
                        words.get(0).isEmpty() ? null : Effect.Fate.valueOf(words.get(0)),
                        words.get(1),
                        Boolean.parseBoolean(words.get(2)),
                        words.size() == 3
                                ? null
                                : new LoggedStatement(
                                        words.get(3),
                                        words.get(4),
                                        new SessionState(
                                                Boolean.parseBoolean(words.get(5)),
                                                Long.parseLong(words.get(6)),
                                                words.get(7),
                                                words.get(8),
                                                words.get(9),
                                                Boolean.parseBoolean(words.get(10))))));
    }

    public String text() {
        List<Object> words = new ArrayList<>(List.of(fate == null ? "" : fate.name(), how, cascades));
        if (alteration != null) {
            SessionState session = alteration.session();
            words.addAll(List.of(
                    alteration.database(),
                    alteration.sql(),
                    session.mariaDb(),
                    session.mode(),
                    session.clientCharset(),
                    session.connectionCharset(),
                    session.timeZone(),
                    session.explicitTimestamps()));
        }
        return Words.write(VERSION, words.stream().map(Object::toString).toList());
    }

    /** What the statement does to columns. A statement alters one table at most. */
    List<Edit> edits() {
        return Stream.ofNullable(alteration)
                .flatMap(statement -> Effects.of(statement).stream())
                .flatMap(effect -> effect instanceof Effect.Altered altered ? altered.edits().stream() : Stream.empty())
                .toList();
    }
}
