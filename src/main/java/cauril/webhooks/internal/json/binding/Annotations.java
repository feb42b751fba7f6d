package cauril.webhooks.internal.json.binding;

import jakarta.json.bind.annotation.JsonbProperty;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds JSON-B annotations, including those inside a composed annotation.
///
/// @param elements the annotated elements, in order of precedence
record Annotations(List<? extends AnnotatedElement> elements) {
    /// Returns the annotations of `type`, its interfaces and its package.
    static Annotations ofClass(Class<?> type) {
        List<AnnotatedElement> elements = new ArrayList<>(List.of(type));
        elements.addAll(listInterfaces(type));
        if (type.getPackage() != null) {
            elements.add(type.getPackage());
        }
        return new Annotations(elements);
    }

    static List<Class<?>> listInterfaces(Class<?> type) {
        return Stream.of(type.getInterfaces())
                .flatMap(parent -> Stream.concat(Stream.of(parent), listInterfaces(parent).stream()))
                .toList();
    }

    Annotations withFallback(Annotations fallback) {
        return new Annotations(
                Stream.concat(elements.stream(), fallback.elements.stream()).toList());
    }

    <A extends Annotation> @Nullable A find(Class<A> annotationType) {
        for (AnnotatedElement element : elements) {
            A annotation = findOnElement(element, annotationType, new HashSet<>());
            if (annotation != null) {
                return annotation;
            }
        }
        return null;
    }

    /// Returns the key that `@JsonbProperty` sets, or null.
    @Nullable
    String findExplicitKey() {
        JsonbProperty property = find(JsonbProperty.class);
        return property == null || property.value().isEmpty() ? null : property.value();
    }

    private static <A extends Annotation> @Nullable A findOnElement(
            AnnotatedElement element, Class<A> annotationType, Set<Class<?>> visitedTypes) {
        A annotation = element.getDeclaredAnnotation(annotationType);
        for (Annotation declared : element.getDeclaredAnnotations()) {
            if (annotation == null && visitedTypes.add(declared.annotationType())) {
                annotation = findOnElement(declared.annotationType(), annotationType, visitedTypes);
            }
        }
        return annotation;
    }
}
