package cauril.webhooks.internal.observer;

import cauril.webhooks.internal.routing.ObserverSelection;
import jakarta.enterprise.inject.spi.EventMetadata;
import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.enterprise.util.Nonbinding;
import jakarta.inject.Qualifier;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Attaches the observers of a job to the firing of its event. CDI keeps the qualifiers of a firing until its last
/// transactional observer has run, and an event that the application fires does not have this one.
@Qualifier
@Retention(RetentionPolicy.RUNTIME)
public @interface JobQualifier {
    /// The names of the selected observers.
    @Nonbinding
    String value();

    /// An instance of the qualifier.
    @SuppressWarnings({"serial", "ImmutableAnnotationChecker"}) // It is never serialized, and `selection` is immutable.
    final class Literal extends AnnotationLiteral<JobQualifier> implements JobQualifier {
        private final ObserverSelection selection;
        private final String value;

        Literal(ObserverSelection selection) {
            this.selection = selection;
            this.value = String.join(" ", new TreeSet<>(selection.observerNames()));
        }

        /// Whether the firing with `metadata` belongs to a job that does not run the observer `observerName`.
        static boolean isExcluded(@Nullable EventMetadata metadata, String observerName) {
            if (metadata != null) {
                for (Annotation qualifier : metadata.getQualifiers()) {
                    if (qualifier instanceof Literal literal) {
                        return !literal.selection.observerNames().contains(observerName);
                    }
                }
            }
            return false;
        }

        @Override
        public String value() {
            return value;
        }
    }
}
