package cauril.webhooks.internal.json.binding;

import jakarta.json.bind.JsonbException;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.json.bind.annotation.JsonbVisibility;
import jakarta.json.bind.config.PropertyVisibilityStrategy;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The field, setter and getter that share one Java name, with the JSON-B rules for writing to them.
final class BeanMember {
    private @Nullable Field field;
    private @Nullable Method setter;
    private @Nullable Method getter;
    private final List<Method> interfaceSetters = new ArrayList<>();

    /// The most specific class that declares this member. Its class-level annotations apply.
    private Class<?> declaringClass = Object.class;

    /// Returns the members of `type` and of its superclasses, by Java name.
    static Map<String, BeanMember> findMembers(Class<?> type) {
        if (type.getName().startsWith("java.") || type.isInterface()) {
            return new LinkedHashMap<>();
        }
        Map<String, BeanMember> members = findMembers(type.getSuperclass());
        for (Field field : type.getDeclaredFields()) {
            if (!field.isSynthetic()) {
                getMember(members, field.getName(), type).field = field;
            }
        }
        for (Method method : type.getDeclaredMethods()) {
            String name = findPropertyName(method);
            if (name != null && method.getParameterCount() == 1) {
                getMember(members, name, type).setter = method;
            } else if (name != null) {
                getMember(members, name, type).getter = method;
            }
        }
        for (Class<?> parent : Annotations.listInterfaces(type)) {
            for (Method method : parent.getDeclaredMethods()) {
                String name = findPropertyName(method);
                if (name != null && method.getParameterCount() == 1) {
                    BeanMember member = getMember(members, name, type);
                    member.interfaceSetters.add(method);
                    member.setter = member.setter == null && method.isDefault() ? method : member.setter;
                }
            }
        }
        return members;
    }

    private static BeanMember getMember(Map<String, BeanMember> members, String name, Class<?> declaringClass) {
        BeanMember member = members.computeIfAbsent(name, _ -> new BeanMember());
        member.declaringClass = declaringClass;
        return member;
    }

    /// Returns the JavaBeans property name of a setter or getter, or null for any other method.
    private static @Nullable String findPropertyName(Method method) {
        String prefix =
                method.getParameterCount() == 1 ? "set" : method.getName().startsWith("is") ? "is" : "get";
        if (method.getParameterCount() > 1
                || method.isBridge()
                || Modifier.isStatic(method.getModifiers())
                || !method.getName().startsWith(prefix)
                || method.getName().equals(prefix)) {
            return null;
        }
        String name = method.getName().substring(prefix.length());
        boolean isAcronym = name.length() > 1 && Character.isUpperCase(name.charAt(1));
        return isAcronym ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    /// Returns the annotations of the setter and the field.
    Annotations getWriteAnnotations() {
        List<AnnotatedElement> elements = new ArrayList<>();
        if (setter != null) {
            elements.add(setter);
        }
        elements.addAll(interfaceSetters);
        if (field != null) {
            elements.add(field);
        }
        return new Annotations(elements);
    }

    /// Returns the annotations of the setter, the field and the getter.
    Annotations getAllAnnotations() {
        return getWriteAnnotations().withFallback(new Annotations(getter == null ? List.of() : List.of(getter)));
    }

    /// Returns the formats of the setter, the field or the declaring class. A date format applies only to a date
    /// type.
    Formats findFormats() {
        Formats formats = Formats.of(getWriteAnnotations().withFallback(Annotations.ofClass(declaringClass)));
        boolean acceptsDateFormat = getType() instanceof TypeVariable<?>
                || (getType() instanceof Class<?> type && Formats.isDateType(type));
        return acceptsDateFormat ? formats : new Formats(null, formats.number());
    }

    /// Returns whether the application excluded this member from binding, or it has no state to bind.
    boolean isExcluded() {
        return (field == null && setter == null)
                || hasFieldModifier(Modifier.STATIC | Modifier.TRANSIENT)
                || getWriteAnnotations().find(JsonbTransient.class) != null;
    }

    boolean isFinal() {
        return hasFieldModifier(Modifier.FINAL);
    }

    /// Returns whether code outside the class can read the field.
    boolean isExposed() {
        return field != null && (getter != null || !hasFieldModifier(Modifier.PRIVATE));
    }

    boolean isWritable() {
        PropertyVisibilityStrategy strategy = createVisibilityStrategy();
        if (isFinal()) {
            return false;
        }
        if (setter != null
                && (strategy == null ? Modifier.isPublic(setter.getModifiers()) : strategy.isVisible(setter))) {
            return true;
        }
        return field != null
                && (strategy == null ? setter == null && hasFieldModifier(Modifier.PUBLIC) : strategy.isVisible(field));
    }

    Type getType() {
        if (setter != null) {
            return setter.getGenericParameterTypes()[0];
        }
        return field == null ? Object.class : field.getGenericType();
    }

    private boolean hasFieldModifier(int modifiers) {
        return field != null && (field.getModifiers() & modifiers) != 0;
    }

    private @Nullable PropertyVisibilityStrategy createVisibilityStrategy() {
        JsonbVisibility visibility =
                new Annotations(List.of(declaringClass, declaringClass.getPackage())).find(JsonbVisibility.class);
        if (visibility == null) {
            return null;
        }
        try {
            return visibility.value().getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new JsonbException(
                    "Cannot instantiate " + visibility.value().getName()
                            + ". Make the class public, with a public constructor without parameters.",
                    e);
        }
    }
}
