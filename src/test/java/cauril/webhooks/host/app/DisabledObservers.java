package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.RefundEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Alternative;
import jakarta.enterprise.inject.Vetoed;

/// Observer methods that are disabled on purpose or inherited. None of them is a configuration error.
public final class DisabledObservers {
    private DisabledObservers() {}

    @Vetoed
    public static class VetoedObserver {
        void onPaymentSucceeded(@Observes PaymentEvent.Succeeded event) {}
    }

    @Alternative
    @ApplicationScoped
    public static class UnselectedAlternative {
        void onPaymentSucceeded(@Observes PaymentEvent.Succeeded event) {}
    }

    public static class UnrelatedEventObserver {
        void onMessage(@Observes String message) {}
    }

    public static class Parent {
        void onPaymentFailed(@Observes PaymentEvent.Failed event) {}
    }

    @ApplicationScoped
    public static class Child extends Parent {}

    abstract static class PackagePrivateParent {
        public void onPaymentFailed(@Observes PaymentEvent.Failed event) {}
    }

    @ApplicationScoped
    public static class ChildOfPackagePrivateParent extends PackagePrivateParent {}

    public abstract static class GenericParent<T extends PaymentEvent> {
        abstract void onPaymentFailed(@Observes T event);
    }

    @ApplicationScoped
    public static class ChildOfGenericParent extends GenericParent<PaymentEvent.Failed> {
        @Override
        void onPaymentFailed(@Observes PaymentEvent.Failed event) {}
    }

    @Vetoed
    public abstract static class VetoedParent {
        void onRefundSucceeded(@Observes RefundEvent.Succeeded event) {}

        void onRefundFailed(@Observes RefundEvent.Failed event) {}
    }

    @ApplicationScoped
    public static class ChildThatOverridesOneObserver extends VetoedParent {
        @Override
        void onRefundSucceeded(RefundEvent.Succeeded event) {}
    }
}
