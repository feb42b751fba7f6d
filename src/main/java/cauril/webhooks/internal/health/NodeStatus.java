package cauril.webhooks.internal.health;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.function.BooleanSupplier;

/// Passes the state of the node from the web application to [ReadinessCheck]. It does not depend on MicroProfile
/// Health, so it exists on every server.
@ApplicationScoped
public class NodeStatus {
    private volatile BooleanSupplier receiving = () -> false;
    private volatile boolean readyWithoutDatabase;

    /// Reports a started node.
    ///
    /// @param receiving returns whether the node can store events; it must not block
    public void markStarted(BooleanSupplier receiving, boolean requiresDatabase) {
        this.receiving = receiving;
        this.readyWithoutDatabase = !requiresDatabase;
    }

    public boolean isReceiving() {
        return receiving.getAsBoolean();
    }

    public boolean isReadyWithoutDatabase() {
        return readyWithoutDatabase;
    }
}
