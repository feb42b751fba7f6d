package cauril.webhooks.host.app;

import cauril.webhooks.RefundEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/// `@Singleton` is a pseudo-scope, which the CDI specification does not treat as a bean-defining annotation.
@Singleton
public class PseudoScopedObserver {
    void onRefundSucceeded(@Observes RefundEvent.Succeeded event) {}
}
