package cauril.webhooks.internal.json.binding;

import cauril.webhooks.internal.json.binding.Property.Kind;
import jakarta.json.bind.annotation.JsonbCreator;
import java.beans.ConstructorProperties;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the creator and the properties of a record or bean, by the rules of JSON-B.
final class PropertyFinder {
    private final ResolvedType type;
    private final Class<?> rawType;
    private final NormalizerFactory factory;
    private final Map<String, BeanMember> members;
    private final @Nullable Executable creator;

    PropertyFinder(ResolvedType type, NormalizerFactory factory) {
        this.type = type;
        this.rawType = type.rawType();
        this.factory = factory;
        this.members = BeanMember.findMembers(rawType);
        this.creator = findCreator(rawType);
    }

    /// Returns the fix if JSON-B cannot create an instance of the type, or null if it can.
    @Nullable
    String findInstantiationFix() {
        if (!Modifier.isPublic(rawType.getModifiers())) {
            return "Make " + rawType.getName() + " public: JSON-B cannot instantiate any other record or class.";
        }
        if (rawType.isMemberClass() && !Modifier.isStatic(rawType.getModifiers())) {
            return "Make the nested class " + rawType.getName() + " static.";
        }
        if (creator != null) {
            if (!Modifier.isPublic(creator.getModifiers())) {
                return "Make the @JsonbCreator of " + type + " public.";
            }
            boolean hasAllNames = findDeclaredNames(creator) != null
                    || Stream.of(creator.getParameters())
                            .allMatch(parameter -> parameter.isNamePresent() || findExplicitKey(parameter) != null);
            return hasAllNames
                    ? null
                    : "Add @JsonbProperty to each creator parameter of " + type + ", or compile with -parameters.";
        }
        if (Modifier.isAbstract(rawType.getModifiers())) {
            return "The type is abstract. Declare a concrete type, or add @JsonbTypeInfo.";
        }
        if (rawType.isRecord()) {
            return "The record has several constructors. Add @JsonbCreator to one of them.";
        }
        boolean hasDefaultConstructor = Stream.of(rawType.getDeclaredConstructors())
                .anyMatch(constructor -> constructor.getParameterCount() == 0
                        && (constructor.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0);
        if (!hasDefaultConstructor) {
            return "Make " + type + " a record, or add @JsonbCreator or a public constructor without parameters.";
        }
        List<BeanMember> boundMembers =
                members.values().stream().filter(member -> !member.isExcluded()).toList();
        return boundMembers.isEmpty() || boundMembers.stream().anyMatch(BeanMember::isWritable)
                ? null
                : "JSON-B cannot write to any field of " + type
                        + ". Make it a record, make its fields public, or add public setters.";
    }

    List<Property> findProperties() {
        List<Property> properties = new ArrayList<>();
        List<String> parameterNames = new ArrayList<>();
        if (creator != null) {
            ConstructorProperties declaredNames = findDeclaredNames(creator);
            Parameter[] parameters = creator.getParameters();
            for (int index = 0; index < parameters.length; index++) {
                Parameter parameter = parameters[index];
                String name = declaredNames == null
                        ? parameter.getName()
                        : declaredNames.value()[index];
                String jsonbKey = declaredNames != null
                        ? name
                        : Objects.requireNonNullElse(findExplicitKey(parameter), JsonNames.toSnakeCase(name));
                properties.add(createForParameter(parameter, name, jsonbKey));
                parameterNames.add(name);
            }
        }
        List<Property> readOnlyProperties = new ArrayList<>();
        members.forEach((name, member) -> {
            if (member.isExcluded() || parameterNames.contains(name) || (creator != null && member.isFinal())) {
                return;
            }
            Property property = createForMember(name, member);
            if (properties.stream().noneMatch(other -> property.key().equals(other.jsonbKey()))) {
                (property.kind() == Kind.WRITABLE ? properties : readOnlyProperties).add(property);
            }
        });
        // A private field can be the storage of a setter or a creator parameter with a similar name.
        readOnlyProperties.removeIf(readOnly -> properties.stream()
                .anyMatch(other -> JsonNames.toComparable(other.key()).equals(JsonNames.toComparable(readOnly.key()))));
        properties.addAll(readOnlyProperties);
        return List.copyOf(properties);
    }

    private Property createForParameter(Parameter parameter, String name, String jsonbKey) {
        Annotations annotations = new Annotations(List.of(parameter));
        // An explicit canonical constructor does not inherit @JsonbProperty from the record component.
        BeanMember memberByName = members.get(name);
        Annotations keyAnnotations =
                memberByName == null ? annotations : annotations.withFallback(memberByName.getWriteAnnotations());
        // JSON-B takes a format from the member whose Java name equals the key of the parameter.
        BeanMember memberByKey = members.get(jsonbKey);
        Formats formats =
                Formats.of(annotations).withFallback(memberByKey == null ? Formats.NONE : memberByKey.findFormats());
        ResolvedType parameterType = type.resolveType(parameter.getParameterizedType());
        Normalizer normalizer = createNormalizer(parameterType, annotations, formats);
        return Property.of(Kind.PARAMETER, name, keyAnnotations.findExplicitKey(), jsonbKey, parameterType, normalizer);
    }

    private Property createForMember(String name, BeanMember member) {
        String explicitKey = member.getWriteAnnotations().findExplicitKey();
        String jsonbKey = Objects.requireNonNullElse(explicitKey, JsonNames.toSnakeCase(name));
        ResolvedType memberType = type.resolveType(member.getType());
        if (member.isWritable()) {
            Normalizer normalizer = createNormalizer(memberType, member.getAllAnnotations(), member.findFormats());
            return Property.of(Kind.WRITABLE, name, explicitKey, jsonbKey, memberType, normalizer);
        }
        boolean exposesDefault =
                memberType.rawType().isPrimitive() && creator == null && member.isExposed() && !member.isFinal();
        Normalizer rejecting = Normalizer.createRejecting("JSON-B cannot write to " + type + "." + name
                + ". Make it a public field that is not final, add a public setter, or add @JsonbTransient.");
        return Property.of(
                exposesDefault ? Kind.READ_ONLY_PRIMITIVE : Kind.READ_ONLY,
                name,
                explicitKey,
                jsonbKey,
                memberType,
                rejecting);
    }

    private Normalizer createNormalizer(ResolvedType propertyType, Annotations annotations, Formats formats) {
        return factory.createForProperty(
                propertyType, annotations.withFallback(Annotations.ofClass(propertyType.rawType())), formats);
    }

    private static @Nullable String findExplicitKey(Parameter parameter) {
        return new Annotations(List.of(parameter)).findExplicitKey();
    }

    private static @Nullable ConstructorProperties findDeclaredNames(Executable creator) {
        return isAnnotatedCreator(creator) ? null : creator.getAnnotation(ConstructorProperties.class);
    }

    private static boolean isAnnotatedCreator(Executable executable) {
        return new Annotations(List.of(executable)).find(JsonbCreator.class) != null;
    }

    private static @Nullable Executable findCreator(Class<?> type) {
        Constructor<?>[] constructors = type.getDeclaredConstructors();
        List<Executable> annotated = Stream.<Executable>concat(
                        Arrays.stream(constructors),
                        Stream.of(type.getDeclaredMethods()).filter(method -> Modifier.isStatic(method.getModifiers())))
                .filter(PropertyFinder::isAnnotatedCreator)
                .toList();
        if (!annotated.isEmpty()) {
            return annotated.getFirst();
        }
        if (type.isRecord()) {
            return constructors.length == 1 ? constructors[0] : null;
        }
        List<Constructor<?>> withDeclaredNames = Stream.of(type.getConstructors())
                .filter(constructor -> constructor.isAnnotationPresent(ConstructorProperties.class))
                .toList();
        return withDeclaredNames.size() == 1 ? withDeclaredNames.getFirst() : null;
    }
}
