package cauril.webhooks.host;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.internal.config.ConfigurationException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/// The base class of tests that deploy a host application to a running node.
///
/// Nodes are pooled: a test borrows an idle one, or starts one if all are in use. So tests can run concurrently, and a
/// sequential run starts only one node. The nodes' environment sets neither `secret` nor `mode`.
@Tag("host")
abstract class HostTestBase {
    /// `previous-secret` in the nodes' environment. It has every character that configuration libraries interpret.
    static final String PREVIOUS_SECRET = "old$1_${user.home},a\\,b\\$c\\";

    private static final Deque<TestNode> IDLE_NODES = new ConcurrentLinkedDeque<>();

    TestNode node;

    @BeforeEach
    void borrowNode() {
        node = IDLE_NODES.pollFirst();
        if (node == null) {
            node = new TestNode()
                    .withSetting("secret", null)
                    .withSetting("mode", null)
                    .withSetting("previous-secret", PREVIOUS_SECRET + "\n")
                    // For SettingValuesIT: an empty variable clears the value that the WAR sets.
                    .withSetting("keep-bodies", "")
                    .withSetting("metrics.token", "")
                    .withEnvironmentVariable("SHOP_SECRET", "shop$3_${user.home}")
                    .withEnvironmentVariable("SHOP_EMPTY", "")
                    .start();
        }
    }

    @AfterEach
    void returnNode() {
        if (node != null && node.isAlive()) {
            IDLE_NODES.addFirst(node);
        }
    }

    void deployWar(WarBuilder war) {
        node.deploy(war.writeFile("shop"));
    }

    /// Asserts that the deployment fails with a [ConfigurationException], and returns the log of the deployment.
    String deployExpectingFailure(WarBuilder war) {
        assertThat(node.tryDeploy(war.writeFile("shop")))
                .as("deployment succeeded")
                .isFalse();
        node.awaitLog(ConfigurationException.class.getSimpleName());
        return node.readDeploymentLog();
    }
}
