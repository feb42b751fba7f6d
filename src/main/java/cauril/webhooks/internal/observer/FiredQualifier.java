package cauril.webhooks.internal.observer;

import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.annotation.Annotation;

/// A qualifier of an injected `Event`, with which the application itself can fire a Cauril event.
///
/// @param eventClass the type argument of that `Event`
record FiredQualifier(Class<?> eventClass, Annotation qualifier) {
    /// Whether a fired event can reach an observer of `observedClass` with `observedQualifier`. The runtime class of
    /// the event may be any subclass of `eventClass`.
    boolean canReachObserver(Class<?> observedClass, Annotation observedQualifier, BeanManager beanManager) {
        return (observedClass.isAssignableFrom(eventClass) || eventClass.isAssignableFrom(observedClass))
                && beanManager.areQualifiersEquivalent(qualifier, observedQualifier);
    }
}
