package cauril.webhooks.internal.observer;

import cauril.webhooks.ObserverGroup;
import jakarta.enterprise.event.Observes;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/// Finds an [ObserverGroup] that applies to no observer. The observer that it was meant for would run in the default
/// group, or not at all.
final class GroupAnnotationValidator {
    private GroupAnnotationValidator() {}

    /// @param annotatedClasses the application's classes that use `@Observes` or `@ObserverGroup`
    static Stream<String> findErrors(ObserverDiscoveryExtension discovery, Set<Class<?>> annotatedClasses) {
        List<ObserverInfo> observers = discovery.getJobObservers();
        Stream<String> classErrors = annotatedClasses.stream()
                .filter(type -> type.getDeclaredAnnotation(ObserverGroup.class) != null)
                .filter(type -> type.isInterface() || !hasObserver(type, observers))
                .map(type -> type.getName() + " has @ObserverGroup, but is not a class with an observer of a Cauril"
                        + " event. Move the annotation to the observer method or its class, or remove it.");
        Stream<String> methodErrors = annotatedClasses.stream()
                .flatMap(ObserverValidator::getDeclaredMethods)
                .filter(method -> method.isAnnotationPresent(ObserverGroup.class) && !observesCaurilEvent(method))
                .map(method -> method.getDeclaringClass().getName() + "." + method.getName() + " has @ObserverGroup,"
                        + " but observes no Cauril event. Add a parameter such as @Observes PaymentEvent event, or"
                        + " remove the annotation.");
        Stream<String> qualifierErrors = discovery.getEventObservers().stream()
                .filter(info -> !info.getCustomQualifiers().isEmpty())
                .filter(info -> info.method() != null && info.method().isAnnotationPresent(ObserverGroup.class))
                .map(info -> info.getName() + " has @ObserverGroup and a qualifier, so it runs in the job of the"
                        + " observer that fires its event. Remove one of the two.");
        return Stream.of(classErrors, methodErrors, qualifierErrors)
                .flatMap(errors -> errors)
                .sorted()
                .distinct();
    }

    /// A declared observer counts also if its bean is disabled.
    private static boolean hasObserver(Class<?> type, List<ObserverInfo> observers) {
        return observers.stream()
                        .anyMatch(info -> type.isAssignableFrom(info.observer().getBeanClass()))
                || Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                        .flatMap(ObserverValidator::getDeclaredMethods)
                        .anyMatch(GroupAnnotationValidator::observesCaurilEvent);
    }

    private static boolean observesCaurilEvent(Method method) {
        return Stream.of(method.getParameters())
                .anyMatch(parameter -> parameter.isAnnotationPresent(Observes.class)
                        && (parameter.getType() == Object.class
                                || ObserverInfo.findEventClass(parameter.getType()) != null));
    }
}
