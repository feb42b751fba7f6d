package cauril.webhooks.faults.soak;

import cauril.webhooks.ObserverGroup;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import java.util.Objects;
import java.util.stream.Stream;

/// Copies an annotation of [GroupObservers] to [MovedObserver], so that one class file serves all versions.
public class MovedObserverExtension implements Extension {
    /// A WAR selects a group with a resource that has this prefix and the group's name.
    public static final String RESOURCE_PREFIX = "moved-to-";

    void setGroup(@Observes ProcessAnnotatedType<MovedObserver> event) {
        Stream.of(GroupObservers.class.getDeclaredMethods())
                .map(method -> method.getAnnotation(ObserverGroup.class))
                .filter(Objects::nonNull)
                .filter(group -> MovedObserver.class.getResource("/" + RESOURCE_PREFIX + group.value()) != null)
                .forEach(event.configureAnnotatedType()::add);
    }
}
