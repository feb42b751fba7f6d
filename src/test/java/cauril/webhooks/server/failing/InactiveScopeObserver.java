package cauril.webhooks.server.failing;

import cauril.webhooks.SubscriptionEvent;
import jakarta.enterprise.context.NormalScope;
import jakarta.enterprise.event.Observes;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/// An observer in a custom scope that has no active context.
@InactiveScopeObserver.TenantScoped
public class InactiveScopeObserver {
    @NormalScope
    @Retention(RetentionPolicy.RUNTIME)
    public @interface TenantScoped {}

    void onSubscription(@Observes SubscriptionEvent event) {}
}
