package cauril.webhooks.server.container;

import cauril.webhooks.fixture.TestNode;
import java.lang.annotation.Annotation;
import org.jboss.arquillian.container.spi.Container;
import org.jboss.arquillian.container.spi.ContainerRegistry;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.core.api.Instance;
import org.jboss.arquillian.core.api.annotation.Inject;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.arquillian.test.spi.enricher.resource.ResourceProvider;

/// Registers [NodeContainer], and injects its node into fields declared as `@ArquillianResource TestNode`.
public class NodeExtension implements LoadableExtension {
    @Override
    public void register(ExtensionBuilder builder) {
        builder.service(DeployableContainer.class, NodeContainer.class)
                .service(ResourceProvider.class, NodeProvider.class);
    }

    public static class NodeProvider implements ResourceProvider {
        @Inject
        Instance<ContainerRegistry> registry;

        @Override
        public boolean canProvide(Class<?> type) {
            return type == TestNode.class;
        }

        @Override
        public Object lookup(ArquillianResource resource, Annotation... qualifiers) {
            Container<?> container = registry.get().getContainers().get(0);
            return ((NodeContainer) container.getDeployableContainer()).getNode();
        }
    }
}
