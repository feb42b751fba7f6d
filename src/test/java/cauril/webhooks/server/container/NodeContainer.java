package cauril.webhooks.server.container;

import cauril.webhooks.demo.launch.Ports;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.shrinkwrap.api.Archive;

/// The Arquillian container: one [TestNode], so that every application server starts as it does for the run command.
///
/// The node's default charset is Latin-1, and its environment sets neither `secret` nor `mode`. A deployment stays
/// until
/// an archive with another name replaces it, so consecutive test classes can share it.
public class NodeContainer implements DeployableContainer<NodeContainer.EmptyConfiguration> {
    private TestNode node;

    @Override
    public Class<EmptyConfiguration> getConfigurationClass() {
        return EmptyConfiguration.class;
    }

    @Override
    public ProtocolDescription getDefaultProtocol() {
        return new ProtocolDescription("Local");
    }

    @Override
    public void start() {
        node = new TestNode()
                .withDatabase(DatabaseType.getSelected().createDatabase())
                .withSetting("secret", null)
                .withSetting("mode", null)
                .withJvmOptions("-Dfile.encoding=ISO-8859-1")
                .start();
    }

    @Override
    public void stop() {
        node.stop();
    }

    @Override
    public ProtocolMetaData deploy(Archive<?> archive) {
        if (node.getWar().filter(war -> war.endsWith(archive.getName())).isPresent()) {
            node.awaitDeployed();
        } else {
            node.deploy(WarBuilder.writeFile(archive));
        }
        return new ProtocolMetaData().addContext(new HTTPContext(Ports.LOOPBACK, node.getPort()));
    }

    @Override
    public void undeploy(Archive<?> archive) {}

    TestNode getNode() {
        return node;
    }

    /// The Maven profile selects the server, and the system property `db` selects the database.
    public static class EmptyConfiguration implements ContainerConfiguration {
        @Override
        public void validate() {}
    }
}
