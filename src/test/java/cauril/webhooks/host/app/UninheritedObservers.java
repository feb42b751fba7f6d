package cauril.webhooks.host.app;

import cauril.webhooks.RefundEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;

/// Observer methods of superclasses that no bean inherits.
public final class UninheritedObservers {
    private UninheritedObservers() {}

    public abstract static class UnscopedParent {
        void onRefundSucceeded(@Observes RefundEvent.Succeeded event) {}
    }

    public static class UnscopedChild extends UnscopedParent {}

    public abstract static class OverriddenParent {
        void onRefundFailed(@Observes RefundEvent.Failed event) {}

        void onRefundSucceeded(@Observes RefundEvent.Succeeded event) {}
    }

    @ApplicationScoped
    public static class OverridingChild extends OverriddenParent {
        @Override
        void onRefundFailed(RefundEvent.Failed event) {}
    }
}
