package cauril.webhooks.server;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.WarBuilder;
import org.junit.jupiter.api.Test;

/// Deploys WARs without a usable secret to the suite's node, whose environment has none.
class WebhookSecretIT extends ServerTestBase {
    @Test
    void missingSecretFailsDeploymentOfDemoWar() {
        assertThat(node.tryDeploy(WarBuilder.DEMO_WAR)).isFalse();

        node.awaitLog("cauril.webhook.secret is missing or blank");
    }

    @Test
    void blankSecretFailsDeployment() {
        assertThat(node.tryDeploy(createWar().withSetting("secret", "\t\n").writeFile("blank")))
                .isFalse();

        node.awaitLog("cauril.webhook.secret is missing or blank");
    }
}
