package cauril.webhooks.internal.observer;

import static cauril.webhooks.internal.observer.Stubs.createStub;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.PaymentEvent;
import cauril.webhooks.RefundEvent;
import cauril.webhooks.UnknownEvent;
import cauril.webhooks.inbox.DeadJobEvent;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import cauril.webhooks.internal.routing.TestRegistry;
import cauril.webhooks.internal.routing.TypeCodes;
import io.smallrye.config.SmallRyeConfigBuilder;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.enterprise.inject.spi.ProcessObserverMethod;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DeclarationReaderTest {
    private static final String PREFIX = DeclarationReaderTest.class.getName() + "$";

    private final Map<String, String> properties =
            new HashMap<>(Map.of("cauril.webhook.secret", "whsec_1", "cauril.webhook.datasource", "jdbc/shop"));

    public static class Orders {
        public void markPaid(@Observes PaymentEvent.Succeeded event) {}

        @ObserverGroup(value = "receipts", after = "default", transactional = false)
        public void sendReceipt(@Observes RefundEvent event) {}

        public void logDeadJob(@Observes DeadJobEvent event) {}
    }

    @ObserverGroup(value = "analytics", batchSize = 50)
    public static class Analytics {
        public void recordAll(@Observes Object event) {}

        @ObserverGroup("unknown")
        public void recordUnknown(@Observes UnknownEvent event) {}
    }

    public static class InheritingAnalytics extends Analytics {}

    public static class Invalid {
        public void onDefault(@Observes CaurilEvent event) {}

        @ObserverGroup(transactional = false)
        public void onConflict(@Observes CaurilEvent event) {}

        @ObserverGroup("Receipts")
        public void onName(@Observes CaurilEvent event) {}

        @ObserverGroup(value = "a", batchSize = 0)
        public void onEmptyBatch(@Observes CaurilEvent event) {}

        @ObserverGroup(value = "b", batchSize = 1001)
        public void onLargeBatch(@Observes CaurilEvent event) {}

        @ObserverGroup(value = "c", batchSize = 2, transactional = false)
        public void onBatchWithoutTransaction(@Observes CaurilEvent event) {}

        @ObserverGroup(value = "d", transactional = false)
        public void onPhase(@Observes(during = TransactionPhase.AFTER_SUCCESS) CaurilEvent event) {}

        @ObserverGroup("e")
        public void onDefault(@Observes CaurilEvent event, Orders orders) {}
    }

    @ObserverGroup("unused")
    public static class WithoutObserver {
        @ObserverGroup("unused")
        public void onPayment(PaymentEvent event) {}
    }

    @Test
    void readsGroupsOfMethodsAndOfInheritedClassAnnotation() {
        ApplicationDeclaration declaration = readDeclaration(Orders.class, InheritingAnalytics.class);

        assertThat(declaration.groups())
                .containsExactly(
                        new DeclaredGroup("analytics", null, true, 50),
                        new DeclaredGroup("default", null, true, 1),
                        new DeclaredGroup("receipts", "default", false, 1),
                        new DeclaredGroup("unknown", null, true, 1));
        assertThat(declaration.observers())
                .containsExactly(
                        new DeclaredObserver(
                                PREFIX + "InheritingAnalytics.recordAll(Object)",
                                "analytics",
                                TestRegistry.ALL_TYPE_CODES),
                        new DeclaredObserver(
                                PREFIX + "InheritingAnalytics.recordUnknown(UnknownEvent)",
                                "unknown",
                                Set.of(TypeCodes.UNKNOWN)),
                        new DeclaredObserver(PREFIX + "Orders.markPaid(PaymentEvent.Succeeded)", "default", Set.of(4)),
                        new DeclaredObserver(PREFIX + "Orders.sendReceipt(RefundEvent)", "receipts", Set.of(7, 8, 9)));
        assertThat(declaration.observesDeadJobs()).isTrue();
        assertThat(readDeclaration(Analytics.class).observesDeadJobs()).isFalse();
    }

    @Test
    void defaultGroupSettingAlsoAppliesToAfter() {
        properties.put("cauril.webhook.default-group", "billing");

        assertThat(readDeclaration(Orders.class).groups())
                .containsExactly(
                        new DeclaredGroup("billing", null, true, 1),
                        new DeclaredGroup("receipts", "billing", false, 1));
    }

    @Test
    void reportsEveryInvalidGroupWithItsFix() {
        properties.put("cauril.webhook.groups.reciepts.workers", "4");

        assertThatThrownBy(() -> readDeclaration(Invalid.class))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(
                        "The group default has conflicting attributes: " + PREFIX + "Invalid.onConflict has",
                        "onName has the group name \"Receipts\". A name has 1 to 40",
                        "onEmptyBatch has batchSize = 0. Use a value from 1 to 1000.",
                        "onLargeBatch has batchSize = 1001.",
                        "onBatchWithoutTransaction has batchSize = 2 and transactional = false",
                        "onPhase has during = AFTER_SUCCESS, but its group d has no transaction.",
                        "onDefault(CaurilEvent) is overloaded",
                        "cauril.webhook.groups.reciepts.* is set, but no observer is in the group reciepts.");
    }

    @Test
    void reportsAnnotationThatAppliesToNoObserver() {
        var errors = GroupAnnotationValidator.findErrors(
                discoverObservers(Orders.class), Set.of(Orders.class, Analytics.class, WithoutObserver.class));

        assertThat(errors)
                .satisfiesExactly(
                        error -> assertThat(error).startsWith(PREFIX + "WithoutObserver has @ObserverGroup"),
                        error -> assertThat(error).startsWith(PREFIX + "WithoutObserver.onPayment has @ObserverGroup"));
    }

    private ApplicationDeclaration readDeclaration(Class<?>... beanClasses) {
        Settings settings = Settings.from(
                new SmallRyeConfigBuilder().withDefaultValues(properties).build());
        return DeclarationReader.readDeclaration(discoverObservers(beanClasses), settings);
    }

    /// Notifies the extension of each public observer method, as CDI does.
    private static ObserverDiscoveryExtension discoverObservers(Class<?>... beanClasses) {
        ObserverDiscoveryExtension discovery = new ObserverDiscoveryExtension();
        for (Class<?> beanClass : beanClasses) {
            for (Method method : beanClass.getMethods()) {
                if (method.getParameterCount() > 0 && method.getParameters()[0].isAnnotationPresent(Observes.class)) {
                    discovery.processObserver(createDiscoveryEvent(beanClass, method), null);
                }
            }
        }
        return discovery;
    }

    private static ProcessObserverMethod<?, ?> createDiscoveryEvent(Class<?> beanClass, Method method) {
        Parameter parameter = method.getParameters()[0];
        Map<String, Object> results = new HashMap<>(Map.of(
                "getBeanClass",
                beanClass,
                "getObservedType",
                parameter.getType(),
                "getObservedQualifiers",
                Set.of(),
                "getTransactionPhase",
                parameter.getAnnotation(Observes.class).during(),
                "isAsync",
                false,
                "getJavaMember",
                method));
        results.put("getAnnotation", method.getAnnotation(ObserverGroup.class));
        results.put("getObserverMethod", createStub(ObserverMethod.class, results));
        results.put("getAnnotatedMethod", createStub(AnnotatedMethod.class, results));
        return createStub(ProcessObserverMethod.class, results);
    }
}
