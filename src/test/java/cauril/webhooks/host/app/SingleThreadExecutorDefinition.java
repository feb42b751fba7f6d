package cauril.webhooks.host.app;

import jakarta.enterprise.concurrent.ManagedExecutorDefinition;
import jakarta.enterprise.context.ApplicationScoped;

/// Defines a managed executor that runs one task at a time.
@ApplicationScoped
@ManagedExecutorDefinition(name = SingleThreadExecutorDefinition.JNDI_NAME, maxAsync = 1)
public class SingleThreadExecutorDefinition {
    public static final String JNDI_NAME = "java:app/concurrent/single-thread";
}
