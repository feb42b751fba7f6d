package cauril.webhooks.internal.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.EventTypes;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.UnknownEvent;
import cauril.webhooks.internal.routing.TypeCodes;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ObserverMethod;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// An observer as the application declared it.
///
/// @param method null for an observer that an extension added
record ObserverInfo(ObserverMethod<?> observer, @Nullable AnnotatedMethod<?> method) {
    /// Returns the class and the method, such as `com.example.Orders.markPaid`.
    String getName() {
        return observer.getBeanClass().getName()
                + (method == null ? "" : "." + method.getJavaMember().getName());
    }

    /// Returns the name in the registry, such as `com.example.Orders.markPaid(PaymentEvent.Succeeded)`. It is stored,
    /// so its format must not change.
    String getRegistryName() {
        return getName() + (method == null ? ".notify(" : "(") + getObservedClassName() + ")";
    }

    /// Returns the observed class without its package, such as `PaymentEvent.Succeeded`.
    String getObservedClassName() {
        Class<?> type = getObservedClass();
        return type.getName().substring(type.getPackageName().length() + 1).replace('$', '.');
    }

    /// Whether the events that the library fires reach this observer.
    boolean runsInJobs() {
        boolean observesAll = observer.getObservedType() == Object.class && !isDeclaredByExtension();
        return (observesAll || findEventClass() != null)
                && !observer.isAsync()
                && getCustomQualifiers().isEmpty();
    }

    boolean isDeclaredByExtension() {
        return Extension.class.isAssignableFrom(observer.getBeanClass());
    }

    /// Returns the codes of the observed event types.
    Set<Integer> getTypeCodes() {
        Class<?> type = getObservedClass();
        Set<Integer> typeCodes =
                EventTypes.namesOf(type == Object.class ? CaurilEvent.class : type.asSubclass(CaurilEvent.class))
                        .stream()
                        .map(TypeCodes::toCode)
                        .collect(Collectors.toCollection(HashSet::new));
        if (type.isAssignableFrom(UnknownEvent.class)) {
            typeCodes.add(TypeCodes.UNKNOWN);
        }
        return Set.copyOf(typeCodes);
    }

    /// Returns the annotation of the method, or else that of the bean class, which can inherit it.
    Optional<ObserverGroup> findGroupAnnotation() {
        return Optional.ofNullable(method)
                .map(annotated -> annotated.getAnnotation(ObserverGroup.class))
                .or(() -> Optional.ofNullable(observer.getBeanClass().getAnnotation(ObserverGroup.class)));
    }

    private Class<?> getObservedClass() {
        return Objects.requireNonNullElse(findEventClass(), Object.class);
    }

    /// Returns the observed subclass of [CaurilEvent], or null if the observer has another type.
    @Nullable
    Class<?> findEventClass() {
        return findEventClass(observer.getObservedType());
    }

    static @Nullable Class<?> findEventClass(Type type) {
        return switch (type) {
            case Class<?> eventClass when CaurilEvent.class.isAssignableFrom(eventClass) -> eventClass;
            case TypeVariable<?> variable -> findEventClass(variable.getBounds()[0]);
            default -> null;
        };
    }

    /// Returns the observed qualifiers that the library's events do not have.
    Set<Annotation> getCustomQualifiers() {
        return observer.getObservedQualifiers().stream()
                .filter(qualifier -> !(qualifier instanceof Any || qualifier instanceof Default))
                .collect(Collectors.toSet());
    }

    /// Returns the scope whose context must be active for a call. A static method needs no context.
    Class<? extends Annotation> getRequiredScope() {
        Bean<?> bean = observer.getDeclaringBean();
        return bean == null || method == null || method.isStatic() ? Dependent.class : bean.getScope();
    }
}
