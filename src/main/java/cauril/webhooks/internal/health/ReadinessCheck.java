package cauril.webhooks.internal.health;

import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/// Reports whether this node can store events, without database access. `META-INF/beans.xml` excludes this class if
/// the server has no MicroProfile Health. An extension cannot add it, because WildFly ignores such checks.
@Readiness
@Dependent
public class ReadinessCheck implements HealthCheck {
    private final NodeStatus status;

    @Inject
    public ReadinessCheck(NodeStatus status) {
        this.status = status;
    }

    @Override
    public HealthCheckResponse call() {
        boolean receiving = status.isReceiving();
        return HealthCheckResponse.named("cauril-webhooks")
                .status(receiving || status.isReadyWithoutDatabase())
                .withData("receiving", receiving)
                .build();
    }
}
