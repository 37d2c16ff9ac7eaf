package dev.tailrace.relay.apply;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.relay.calls.Surveys;
import dev.tailrace.spi.cutover.Counter;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.cutover.Survey;
import java.util.List;

/** What a source tells a cut-over, through its capture agent. */
record RelayedCutover(Session session, Class<? extends Survey> surveyType) implements SourceCutover {
    @Override
    public Survey survey(List<TableName> tables) {
        return Surveys.read(session.call(new SourceCall.TakeSurvey(tables)).text(), surveyType);
    }

    @Override
    public List<Counter> counters(List<TableName> tables) {
        return session.call(new SourceCall.FindCounters(tables)).counters();
    }

    @Override
    public Writers writers(List<TableName> tables) {
        return session.call(new SourceCall.FindWriters(tables));
    }
}
