package dev.tailrace.appliance.cutover;

import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.appliance.names.Names;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the user lets the targets lack. */
final class Acceptance {
    private final Set<String> words;

    /** Throws for a word that could accept nothing, since the user believes that it does. */
    Acceptance(List<String> words) {
        List<String> kinds = Stream.of(Gap.Kind.values()).map(Gap.Kind::word).toList();
        for (String word : words) {
            if (!word.equals(CutoverRequest.ACCEPT_ALL)
                    && kinds.stream().noneMatch(kind -> word.equals(kind) || word.startsWith(kind + ":"))) {
                throw ApplianceFault.REQUEST_MALFORMED.exception(
                        Names.quote(word) + " is nothing that a cut-over can accept.",
                        "Give all, a kind, or KIND:NAME as the report spells it. The kinds are "
                                + String.join(", ", kinds) + ".");
            }
        }
        this.words = Set.copyOf(words);
    }

    Gap judge(Gap gap) {
        boolean accepted = words.contains(CutoverRequest.ACCEPT_ALL)
                || words.contains(gap.kind().word())
                || words.contains(gap.item());
        return new Gap(gap.kind(), gap.name(), gap.detail(), accepted);
    }
}
