package cauril.webhooks.host;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.createJdbcWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestSender;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Setting values have the same meaning in the MicroProfile Config implementation of each server.
///
/// In the node's environment, `SHOP_SECRET` is [#SHOP_SECRET]. `SHOP_EMPTY` and the variables of `keep-bodies` and
/// `metrics.token` are empty.
class SettingValuesIT extends HostTestBase {
    private static final String SHOP_SECRET = "shop$3_${user.home}";

    private final WarBuilder war = createJdbcWar(DatabaseType.POSTGRESQL.createDatabase());

    @Test
    void referenceInSecretIsExpanded() {
        deployWar(war.withSetting("secret", "${SHOP_SECRET}"));

        assertThat(sendSignedWith(SHOP_SECRET)).hasToString("200 accepted");
        assertThat(sendSignedWith("${SHOP_SECRET}").status()).isEqualTo(400);
    }

    @Test
    void referenceToUndefinedOrEmptyVariableFailsTheDeployment() {
        war.withSetting("secret", "${SHOP_UNDEFINED}")
                .withSetting("admin.password", "${SHOP_EMPTY}")
                .withSetting("mode", "${SHOP_EMPTY}")
                .withSetting("executor", "concurrent/${SHOP_UNDEFINED}");

        assertThat(deployExpectingFailure(war))
                .contains("cauril.webhook.secret is a placeholder", "cauril.webhook.admin.password is a placeholder")
                .contains("cauril.webhook.mode has a ${...} without a value")
                .contains("cauril.webhook.executor has a ${...} without a value");
    }

    @Test
    void commentInSecretFileIsNotAKeyAndAssignmentIsDiagnosed(@TempDir Path directory) throws IOException {
        Path secretFile =
                Files.writeString(directory.resolve("secrets"), "# rotated in January\r\nSHOP_SECRET=whsec_second\r\n");

        deployWar(war.withSetting("secret", null).withSetting("secret-file", secretFile.toString()));

        assertThat(sendSignedWith("SHOP_SECRET=whsec_second")).hasToString("200 accepted");
        assertThat(sendSignedWith("whsec_second").status()).isEqualTo(400);
        node.awaitLog("prefix \"SHOP_SECRET=\"");
        assertThat(sendSignedWith("# rotated in January").status()).isEqualTo(400);
    }

    @Test
    void emptyVariableClearsTheValueOfTheWar() {
        deployWar(war.withSetting("keep-bodies", "invalid").withSetting("metrics.token", "token_of_the_war"));

        HttpRequest.Builder request = HttpRequest.newBuilder(node.resolveUri("/cauril/metrics"))
                .header("Authorization", "Bearer token_of_the_war");
        assertThat(node.sendRequest(request).statusCode()).isEqualTo(404);
    }

    @Test
    void emptyVariableInExpressionSelectsTheDefault() {
        deployWar(war.withSetting("mode", "${SHOP_EMPTY:test}"));

        assertThat(node.getSender().send(createPaymentEvent().livemode(true)).skippedInMode())
                .hasValue("test");
    }

    private Reply sendSignedWith(String secret) {
        return new TestSender(node.getWebhookUri(), secret).send(createPaymentEvent());
    }
}
