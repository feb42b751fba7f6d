package cauril.webhooks.internal.observer;

import cauril.webhooks.inbox.DeadJobEvent;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.enterprise.inject.spi.ProcessInjectionPoint;
import jakarta.enterprise.inject.spi.ProcessObserverMethod;
import jakarta.enterprise.inject.spi.ProcessSyntheticObserverMethod;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Records the application's observers of Cauril events during CDI startup, and wraps each observer that an attempt
/// can call in an [InterceptedObserver].
public class ObserverDiscoveryExtension implements Extension {
    private final Queue<ObserverInfo> eventObservers = new ConcurrentLinkedQueue<>();
    private final Queue<ObserverInfo> jobObservers = new ConcurrentLinkedQueue<>();
    private final Queue<ObserverInfo> deadJobObservers = new ConcurrentLinkedQueue<>();
    private final Set<Method> observerMethods = ConcurrentHashMap.newKeySet();
    private final Set<FiredQualifier> firedQualifiers = ConcurrentHashMap.newKeySet();

    <T> void processObserver(@Observes ProcessObserverMethod<T, ?> event, BeanManager beanManager) {
        ObserverMethod<T> observer = event.getObserverMethod();
        AnnotatedMethod<?> method = event instanceof ProcessSyntheticObserverMethod ? null : event.getAnnotatedMethod();
        if (method != null) {
            observerMethods.add(method.getJavaMember());
        }
        ObserverInfo info = new ObserverInfo(observer, method);
        boolean observesCaurilEvent = info.findEventClass() != null;
        if (observesCaurilEvent) {
            eventObservers.add(info);
        }
        if (info.runsInJobs()) {
            jobObservers.add(info);
        }
        if (observer.getObservedType() == DeadJobEvent.class
                && info.getCustomQualifiers().isEmpty()) {
            deadJobObservers.add(info);
        }
        // CDI discards the exceptions of every transactional observer, also for an event that an observer fires.
        boolean canRunInAttempt = observesCaurilEvent
                || observer.getObservedType() == Object.class
                || observer.getTransactionPhase() != TransactionPhase.IN_PROGRESS;
        if (canRunInAttempt && !observer.isAsync() && !info.isDeclaredByExtension()) {
            event.setObserverMethod(new InterceptedObserver<>(observer, info, beanManager));
        }
    }

    /// Records the qualifiers with which the application itself can fire a Cauril event.
    void recordFiredQualifiers(@Observes ProcessInjectionPoint<?, ?> event) {
        InjectionPoint injectionPoint = event.getInjectionPoint();
        if (injectionPoint.getType() instanceof ParameterizedType type && type.getRawType() == Event.class) {
            Type eventType = type.getActualTypeArguments()[0];
            Class<?> eventClass = eventType == Object.class ? Object.class : ObserverInfo.findEventClass(eventType);
            if (eventClass != null) {
                injectionPoint
                        .getQualifiers()
                        .forEach(qualifier -> firedQualifiers.add(new FiredQualifier(eventClass, qualifier)));
            }
        }
    }

    /// Returns the observed event types, sorted and without their package, such as `PaymentEvent.Succeeded`.
    public List<String> getObservedTypeNames() {
        return eventObservers.stream()
                .filter(ObserverInfo::runsInJobs)
                .map(ObserverInfo::getObservedClassName)
                .distinct()
                .sorted()
                .toList();
    }

    /// Returns all observer methods that CDI has registered, for any event type.
    Set<Method> getObserverMethods() {
        return Set.copyOf(observerMethods);
    }

    /// Returns the observers of Cauril events.
    List<ObserverInfo> getEventObservers() {
        return List.copyOf(eventObservers);
    }

    /// Returns the observers that run in jobs. Observers of `Object` alone do not make a node process events.
    List<ObserverInfo> getJobObservers() {
        return getObservedTypeNames().isEmpty() ? List.of() : List.copyOf(jobObservers);
    }

    List<ObserverInfo> getDeadJobObservers() {
        return List.copyOf(deadJobObservers);
    }

    Set<FiredQualifier> getFiredQualifiers() {
        return Set.copyOf(firedQualifiers);
    }
}
