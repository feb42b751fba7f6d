package cauril.webhooks.internal.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.inbox.DeadJobEvent;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Vetoed;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.transaction.TransactionScoped;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds observers that would be skipped, or would run outside their attempt. Their events would be marked done
/// without any effect.
public final class ObserverValidator {
    private ObserverValidator() {}

    /// Returns one message per invalid observer, with the fix.
    ///
    /// @param annotatedClasses the application's classes that use `@Observes`, from the servlet container's class
    ///     scan
    public static List<String> findErrors(
            ObserverDiscoveryExtension discovery, Set<Class<?>> annotatedClasses, BeanManager beanManager) {
        Stream<String> declarationErrors = Stream.concat(
                        discovery.getEventObservers().stream(), discovery.getDeadJobObservers().stream())
                .flatMap(
                        info -> findDeclarationError(info, discovery.getFiredQualifiers(), beanManager)
                                .map(error -> info.getName() + " " + error)
                                .stream())
                .sorted()
                .distinct();
        return Stream.of(
                        declarationErrors,
                        findUnregisteredObserverErrors(annotatedClasses, discovery.getObserverMethods(), beanManager),
                        GroupAnnotationValidator.findErrors(discovery, annotatedClasses))
                .flatMap(errors -> errors)
                .toList();
    }

    private static Optional<String> findDeclarationError(
            ObserverInfo info, Set<FiredQualifier> firedQualifiers, BeanManager beanManager) {
        if (info.observer().isAsync()) {
            return Optional.of("uses @ObservesAsync and would never be called. Use @Observes: observers already"
                    + " run in the background, each event in its own transaction.");
        }
        Set<Annotation> qualifiers = info.getCustomQualifiers();
        if (!qualifiers.isEmpty()) {
            // Only the application's own events reach this observer, so the other rules do not apply.
            Class<?> eventClass = Objects.requireNonNull(info.findEventClass());
            return qualifiers.stream()
                    .filter(qualifier -> firedQualifiers.stream()
                            .noneMatch(fired -> fired.canReachObserver(eventClass, qualifier, beanManager)))
                    .map(qualifier -> qualifier.annotationType().getSimpleName())
                    .sorted()
                    .findFirst()
                    .map(name -> "would never be called, because no event has the qualifier @" + name
                            + ". Remove the qualifier. If the application fires that event itself, inject an Event"
                            + " of that type with @" + name + " and the same member values.");
        }
        if (info.observer().getReception() == Reception.IF_EXISTS) {
            return Optional.of("uses notifyObserver = IF_EXISTS and would be skipped until its bean has an instance."
                    + " Remove IF_EXISTS.");
        }
        Class<? extends Annotation> scope = info.getRequiredScope();
        if (beanManager.isPassivatingScope(scope) && scope != TransactionScoped.class) {
            return Optional.of("would never be called, because @" + scope.getSimpleName()
                    + " needs an HTTP session. Use @ApplicationScoped, @RequestScoped or @Dependent.");
        }
        AnnotatedMethod<?> method = info.method();
        if (method != null && isAsynchronous(method, beanManager)) {
            return Optional.of("is @Asynchronous, so its event would be done before it runs, even if it fails."
                    + " Remove @Asynchronous: observers already run in the background.");
        }
        return Optional.empty();
    }

    /// EJB's annotation on a superclass is not inherited, but it applies to the methods that this class declares.
    private static boolean isAsynchronous(AnnotatedMethod<?> method, BeanManager beanManager) {
        return hasAsynchronous(method.getAnnotations(), beanManager)
                || hasAsynchronous(method.getDeclaringType().getAnnotations(), beanManager)
                || hasAsynchronous(
                        Set.of(method.getJavaMember().getDeclaringClass().getAnnotations()), beanManager);
    }

    /// Matches by name, because EJB, Jakarta Concurrency and MicroProfile Fault Tolerance each define the annotation.
    private static boolean hasAsynchronous(Set<Annotation> annotations, BeanManager beanManager) {
        return annotations.stream()
                .<Class<? extends Annotation>>map(Annotation::annotationType)
                .anyMatch(type -> type.getSimpleName().startsWith("Asynchronous")
                        || (beanManager.isStereotype(type)
                                && hasAsynchronous(beanManager.getStereotypeDefinition(type), beanManager)));
    }

    private static Stream<String> findUnregisteredObserverErrors(
            Set<Class<?>> annotatedClasses, Set<Method> registeredMethods, BeanManager beanManager) {
        return annotatedClasses.stream()
                .filter(type -> !isExplicitlyDisabled(type, beanManager))
                .flatMap(ObserverValidator::findDeclaredObservers)
                .filter(declared -> registeredMethods.stream().noneMatch(method -> isSameOrOverride(method, declared)))
                .map(method -> method.getDeclaringClass().getName() + "." + method.getName()
                        + " would never be called, because it is not an observer of any CDI bean."
                        + " Add @ApplicationScoped, @RequestScoped or @Dependent to its class or a subclass, and"
                        + " @Observes to any method that overrides it. To disable it, add @Vetoed to its class.")
                .sorted()
                .distinct();
    }

    /// A class with a bean-defining annotation is unregistered only by the application's choice: as an alternative,
    /// by an exclusion or by a veto.
    private static boolean isExplicitlyDisabled(Class<?> type, BeanManager beanManager) {
        boolean concrete = !Modifier.isAbstract(type.getModifiers());
        return Stream.of(type.getAnnotations(), type.getPackage().getAnnotations())
                .flatMap(Stream::of)
                .<Class<? extends Annotation>>map(Annotation::annotationType)
                .anyMatch(annotation ->
                        annotation == Vetoed.class || (concrete && isBeanDefining(annotation, beanManager)));
    }

    private static boolean isBeanDefining(Class<? extends Annotation> annotation, BeanManager beanManager) {
        return annotation == Dependent.class
                || beanManager.isNormalScope(annotation)
                || beanManager.isStereotype(annotation);
    }

    /// If `declared` is generic, the parameter types of the overriding `method` may be subtypes.
    private static boolean isSameOrOverride(Method method, Method declared) {
        return method.getName().equals(declared.getName())
                && declared.getDeclaringClass().isAssignableFrom(method.getDeclaringClass())
                && method.getParameterCount() == declared.getParameterCount()
                && IntStream.range(0, method.getParameterCount())
                        .allMatch(i -> declared.getParameterTypes()[i].isAssignableFrom(method.getParameterTypes()[i]));
    }

    private static Stream<Method> findDeclaredObservers(Class<?> type) {
        return getDeclaredMethods(type)
                .filter(method -> Stream.of(method.getParameters())
                        .anyMatch(parameter -> parameter.isAnnotationPresent(Observes.class)
                                && (CaurilEvent.class.isAssignableFrom(parameter.getType())
                                        || parameter.getType() == DeadJobEvent.class)));
    }

    static Stream<Method> getDeclaredMethods(Class<?> type) {
        try {
            return Stream.of(type.getDeclaredMethods()).filter(method -> !method.isBridge());
        } catch (LinkageError _) {
            // The class belongs to a library, and needs an optional dependency that the application does
            // not have.
            return Stream.empty();
        }
    }
}
