package cauril.webhooks.server;

import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/// Deploys the default settings, except for [#WORKER_COUNT] workers and two short retry delays.
abstract class DefaultSettingsTestBase extends ServerTestBase {
    static final int WORKER_COUNT = 32;

    @Deployment(testable = false)
    static WebArchive createDeployment() {
        return createWar()
                .withSetting("workers", String.valueOf(WORKER_COUNT))
                .withSetting("retry-delays", "PT0.1S,PT0.1S")
                .toArchive("defaults");
    }
}
