package dev.tailrace.console.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverTarget;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.LastCutover;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CutoverModelTest {
    private static final Gap VIEW = new Gap(Gap.Kind.VIEW, "public.open_orders", null, true);
    private static final Gap TABLE = new Gap(Gap.Kind.TABLE, "public.clicks", null, false);

    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final Link link = appliance.link();
    private final CutoverModel model = new CutoverModel(link, Statuses.PIPELINE);
    private final Activity starting = new Activity(link);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GO      | false | Go: the application can move to the target
            GO      | true  | Dry run: nothing stands in the way
            NO_GO   | false | No-go: keep the application on the source
            NO_GO   | true  | Dry run: no-go
            RUNNING | false | Cutting over
            RUNNING | true  | Dry run under way
            """)
    void aDryRunIsNeverCalledAGo(Cutover.State state, boolean dryRun, String title) {
        Cutover cutover = cutover(state, new CutoverRequest(dryRun, false, List.of(), null, null));

        assertThat(CutoverModel.verdict(new LastCutover(cutover)).title()).isEqualTo(title);
    }

    @Test
    void theNextHasTheOptionsOfTheLastAndAcceptsItemByItem() {
        appliance.on(
                CutoverRoutes.LAST,
                none -> new LastCutover(cutover(
                        Cutover.State.NO_GO, new CutoverRequest(true, true, List.of("view"), 30, 1800L), VIEW, TABLE)));
        appliance.on(CutoverRoutes.START, request -> cutover(Cutover.State.RUNNING, request));
        model.refresh();

        model.start(false, starting, () -> {});

        assertThat(appliance.sent(CutoverRoutes.START))
                .containsExactly(new CutoverRequest(false, true, List.of(VIEW.item()), 30, 1800L));
        assertThat(model.cutover.getValue().state()).isEqualTo(Cutover.State.RUNNING);
    }

    @Test
    void aGoSaysThatItHasLeftAReversePipeline() {
        appliance.on(CutoverRoutes.START, request -> cutover(Cutover.State.GO, request));
        model.reverse.set(true);

        model.start(false, starting, () -> {});

        assertThat(appliance.sent(CutoverRoutes.START))
                .extracting(CutoverRequest::reverse)
                .containsExactly(true);
        assertThat(CutoverModel.verdict(model.last.value.get()).detail()).contains("shop-back now carries writes back");
    }

    @Test
    void anUnfitTimeBeginsNothing() {
        model.quiet.set("2h");

        model.start(false, starting, () -> {});

        assertThat(starting.fault.get().message()).isEqualTo("The quiet time cannot be 2h.");
        assertThat(appliance.sent(CutoverRoutes.START)).isEmpty();
    }

    private static Cutover cutover(Cutover.State state, CutoverRequest request, Gap... gaps) {
        return new Cutover(
                "1",
                state,
                request,
                "admin@example.com",
                Instant.EPOCH,
                null,
                List.of(),
                List.of(new CutoverTarget(Statuses.TARGET, 0, List.of(gaps), List.of(), 0, List.of())),
                null,
                List.of(),
                request.reverse() == null ? null : "shop-back");
    }
}
