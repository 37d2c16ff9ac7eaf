package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.audit.AuditPage;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.users.NewToken;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.api.users.RoleChange;
import dev.tailrace.api.users.TemporaryPassword;
import dev.tailrace.api.users.TokenRequest;
import dev.tailrace.api.users.TokenView;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.appliance.audit.Deed;
import dev.tailrace.appliance.letterbox.Letterbox;
import dev.tailrace.appliance.letterbox.Order;
import dev.tailrace.appliance.users.NewUser;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PeopleTest extends RunningAppliance {
    private static final String DBA = "dba@example.com";

    @Test
    void aTemporaryPasswordServesOnlyToChooseAnotherAndOnlyForAWeek() {
        TemporaryPassword made = admin.call(UserRoutes.ADD, new UserRequest(" DBA@example.com", UserRole.OPERATOR));
        Secret late = admin.call(UserRoutes.ADD, new UserRequest("late@example.com", UserRole.VIEWER))
                .password();
        refused(UserFault.NAME_TAKEN, () -> admin.call(UserRoutes.ADD, new UserRequest(DBA, UserRole.ADMIN)));
        refused(UserFault.EMAIL_INVALID, () -> admin.call(UserRoutes.ADD, new UserRequest("a/b@c", UserRole.ADMIN)));
        Client dba = signIn(DBA, made.password());
        Client elsewhere = signIn(DBA, made.password());
        refused(UserFault.PASSWORD_TEMPORARY, () -> dba.call(Routes.LIST_PIPELINES));

        for (PasswordChange unfit : List.of(
                new PasswordChange(made.password(), made.password()),
                new PasswordChange(made.password(), new Secret("short")),
                new PasswordChange(new Secret("a guess"), ADMIN_PASSWORD))) {
            refused(UserFault.PASSWORD_REFUSED, () -> dba.call(UserRoutes.CHANGE_PASSWORD, unfit));
        }
        dba.call(UserRoutes.CHANGE_PASSWORD, new PasswordChange(made.password(), ADMIN_PASSWORD));

        assertThat(dba.call(Routes.LIST_PIPELINES).pipelines()).isEmpty();
        refused(ApplianceFault.NOT_SIGNED_IN, () -> elsewhere.call(UserRoutes.WHO_AM_I));
        refused(ApplianceFault.SIGN_IN_REFUSED, () -> signIn(DBA, made.password()));
        pass(Duration.ofDays(7));
        assertThat(refused(ApplianceFault.SIGN_IN_REFUSED, () -> signIn("late@example.com", late))
                        .message())
                .contains("expired");
    }

    @Test
    void aChangeOfRoleOrARemovalReachesSignInsAndTokensAtOnce() {
        Client dba = user(DBA, UserRole.OPERATOR);
        Client script = withNewToken(dba, "deploy", null);
        script.call(Routes.APPLY, new ApplyRequest(Samples.shop(), true));

        admin.call(UserRoutes.SET_ROLE, DBA, new RoleChange(UserRole.VIEWER));
        for (Client caller : List.of(dba, script)) {
            refused(UserFault.ROLE_TOO_LOW, () -> caller.call(Routes.APPLY, new ApplyRequest(Samples.shop(), true)));
        }
        admin.call(UserRoutes.SET_ROLE, DBA, new RoleChange(UserRole.ADMIN));
        assertThat(script.call(UserRoutes.WHO_AM_I).role()).isEqualTo(UserRole.OPERATOR);

        refused(
                ApplianceFault.NOT_FOUND,
                () -> withNewToken(dba, "look", UserRole.VIEWER).on(UserRoutes.REVOKE_TOKEN, "deploy"));
        Client leaver = withNewToken(user("leaver@example.com", UserRole.VIEWER), "left", null);

        admin.on(UserRoutes.RESET_PASSWORD, DBA);
        admin.on(UserRoutes.REMOVE, "leaver@example.com");
        for (Client ended : List.of(dba, script, leaver)) {
            refused(ApplianceFault.NOT_SIGNED_IN, () -> ended.call(UserRoutes.WHO_AM_I));
        }

        admin.on(UserRoutes.REMOVE, DBA);

        refused(UserFault.LAST_ADMIN, () -> admin.on(UserRoutes.REMOVE, ADMIN));
        refused(UserFault.LAST_ADMIN, () -> admin.call(UserRoutes.SET_ROLE, ADMIN, new RoleChange(UserRole.OPERATOR)));
    }

    @Test
    void aTokenEndsByRevocationOrAgeAndReachesNoFurtherThanItsOwner() throws IOException {
        Client viewer = user(DBA, UserRole.VIEWER);
        NewToken brief = admin.call(UserRoutes.CREATE_TOKEN, new TokenRequest("brief", null, 60L));
        Client script = stranger.withToken(brief.secret().reveal());
        Client own = withNewToken(viewer, "own", null);

        refused(UserFault.ROLE_TOO_LOW, () -> withNewToken(viewer, "higher", UserRole.OPERATOR));
        refused(UserFault.ROLE_TOO_LOW, () -> withNewToken(script, "child", UserRole.VIEWER));
        refused(UserFault.NAME_TAKEN, () -> withNewToken(viewer, "brief", null));
        refused(ApplianceFault.NOT_FOUND, () -> viewer.on(UserRoutes.REVOKE_TOKEN, "brief"));
        assertThat(viewer.call(UserRoutes.LIST_TOKENS).tokens())
                .extracting(TokenView::name)
                .containsExactly("own");
        assertThat(admin.call(UserRoutes.LIST_TOKENS).tokens())
                .extracting(TokenView::lastUsedAt)
                .containsExactly(now.get(), null);

        admin.on(UserRoutes.REVOKE_TOKEN, "own");
        pass(Duration.ofSeconds(60));
        for (Client ended : List.of(own, script)) {
            refused(ApplianceFault.NOT_SIGNED_IN, () -> ended.call(Routes.LIST_PIPELINES));
        }
        assertThat(closedFolderContent()).doesNotContain(brief.secret().reveal());
    }

    @Test
    void theHostLetsAnAdminBackInWhetherOrNotTheApplianceRuns() throws InterruptedException {
        var letterbox = new Letterbox(folder);
        var forgotten = new NewUser(ADMIN, new Secret("a new password"));
        var other = new NewUser(DBA, new Secret("another password"));

        assertThat(letterbox.await(letterbox.post(Order.toLetIn(forgotten)))).isTrue();
        refused(ApplianceFault.NOT_SIGNED_IN, () -> admin.call(UserRoutes.LIST));
        appliance.close();
        assertThat(letterbox.await(letterbox.post(Order.toLetIn(other)))).isFalse();
        restart();

        signIn(ADMIN, forgotten.password()).call(UserRoutes.LIST);
        admin = signIn(DBA, other.password());
        assertThat(audit("reset-admin"))
                .containsExactly("the host reset-admin " + DBA + "  done", "the host reset-admin " + ADMIN + "  done");
    }

    @Test
    void aStoredPasswordIsAskedForAgainWhenItWouldGoElsewhere() {
        apply(Samples.connection("shop"));

        for (Map<String, String> fields : List.of(
                Map.of("host", "other"),
                Map.of("host", "shop.example.com", "port", "1"),
                Map.of("host", "shop.example.com", "user", "root"))) {
            refused(UserFault.PASSWORD_NEEDED_AGAIN, () -> apply(Samples.connection("shop", fields, null)));
        }
        apply(Samples.connection("shop", Map.of("host", "shop.example.com", "database", "other"), null));
        apply(Samples.connection("shop", Map.of("host", "other"), Samples.PASSWORD));

        assertThat(admin.call(Routes.LIST_CONNECTIONS).connections().get(0).fields())
                .containsEntry("host", "other");
    }

    @Test
    void theAuditLogHasWhoDidOrTriedWhatAndNoSecret() {
        Client viewer = withNewToken(admin, "look", UserRole.VIEWER);
        apply(Samples.shop());
        apply(Samples.connection("shop", Map.of("host", "shop.example.com"), "another-marker"));
        refused(ApplianceFault.STILL_IN_USE, () -> admin.on(Routes.DELETE_CONNECTION, "shop"));
        for (int repeat = 0; repeat < 3; repeat++) {
            refused(UserFault.ROLE_TOO_LOW, () -> viewer.on(Routes.DELETE_CONNECTION, "shop"));
        }
        refused(ApplianceFault.SIGN_IN_REFUSED, () -> signIn("typed-password", ADMIN_PASSWORD));
        viewer.call(Routes.LIST_PIPELINES);

        assertThat(audit(""))
                .containsExactly(
                        "an unknown user signIn   SIGN_IN_REFUSED",
                        ADMIN + " by look deleteConnection shop  ROLE_TOO_LOW",
                        ADMIN + " deleteConnection shop  STILL_IN_USE",
                        ADMIN + " apply  updated connection shop (password) done",
                        ADMIN
                                + " apply  created connection shop; created connection reporting; created pipeline copy done",
                        ADMIN + " createToken look viewer done",
                        ADMIN + " signIn   done");
        AuditPage first = admin.call(UserRoutes.SEARCH_AUDIT, new AuditQuery("SHOP", null, null, 3));
        AuditPage rest = admin.call(
                UserRoutes.SEARCH_AUDIT,
                new AuditQuery("SHOP", null, first.entries().get(2).id(), 3));
        assertThat(List.of(first.more(), rest.more(), rest.entries().size())).isEqualTo(List.of(true, false, 1));
    }

    @Test
    void aRequestThatTheApplianceDidNotOutliveIsOnRecord() {
        ScriptedAgent edge = streaming();
        var unused = admin.begin(Routes.PREPARE_PIPELINE, "copy", new Empty());
        edge.awaitJob();

        restart();

        assertThat(audit("prepare")).containsExactly(ADMIN + " preparePipeline copy  unfinished");
    }

    private List<String> audit(String text) {
        return admin.call(UserRoutes.SEARCH_AUDIT, new AuditQuery(text, null, null, null)).entries().stream()
                .map(entry -> String.join(
                        " ",
                        entry.user() + (entry.token() == null ? "" : " by " + entry.token()),
                        entry.action(),
                        entry.subject(),
                        entry.detail(),
                        entry.outcome()))
                .toList();
    }

    @Test
    void anOrderThatCannotBeDoneIsNotTakenForDone() {
        var letterbox = new Letterbox(folder);
        Letterbox.Posted later = letterbox.post(new Order(2, now.get(), new Deed("later", "", ""), null, false));

        assertThatThrownBy(() -> letterbox.await(later)).hasMessageContaining("could not do");
    }
}
