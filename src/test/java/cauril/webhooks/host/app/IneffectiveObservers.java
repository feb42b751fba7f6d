package cauril.webhooks.host.app;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.PaymentEvent;
import cauril.webhooks.RefundEvent;
import jakarta.enterprise.concurrent.Asynchronous;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.util.Nonbinding;
import jakarta.inject.Inject;
import jakarta.inject.Qualifier;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/// Observers that CDI accepts, but whose events would be done without their effect. Those named `accept…` are valid.
public final class IneffectiveObservers {
    private IneffectiveObservers() {}

    @Qualifier
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Unfired {}

    @Qualifier
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Fired {}

    @Qualifier
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Topic {
        String value();

        @Nonbinding
        String description() default "";
    }

    @ApplicationScoped
    public static class ManagedBean {
        @Inject
        @Fired
        Event<PaymentEvent> firedEvent;

        @Inject
        @Unfired
        Event<String> otherEvent;

        @Inject
        @Topic(value = "a", description = "fired")
        Event<PaymentEvent> topicEvent;

        void acceptQualifiedSubtype(@Observes @Fired PaymentEvent.Succeeded event) {}

        void acceptQualifiedSupertype(@Observes @Fired CaurilEvent event) {}

        void acceptQualifiedTopic(@Observes @Topic("a") PaymentEvent event) {}

        void onUnrelatedType(@Observes @Fired RefundEvent event) {}

        void onOtherTopic(@Observes @Topic("b") PaymentEvent event) {}

        void acceptQualified(@Observes @Fired PaymentEvent event) {}

        void acceptOtherType(@Observes(notifyObserver = Reception.IF_EXISTS) @Unfired String event) {}

        void onQualified(@Observes @Unfired PaymentEvent event) {}

        <T extends PaymentEvent> void onQualifiedGeneric(@Observes @Unfired T event) {}

        void onConditional(@Observes(notifyObserver = Reception.IF_EXISTS) PaymentEvent event) {}

        @Asynchronous
        public void onAsynchronous(@Observes PaymentEvent event) {}
    }

    @SessionScoped
    public static class SessionBean implements Serializable {
        private static final long serialVersionUID = 1L;

        static void acceptStatic(@Observes PaymentEvent event) {}

        void onPayment(@Observes PaymentEvent event) {}
    }
}
