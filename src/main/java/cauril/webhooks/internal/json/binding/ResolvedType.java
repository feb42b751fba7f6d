package cauril.webhooks.internal.json.binding;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// A Java type without type variables.
///
/// @param rawType `WildcardType.class` for a wildcard whose bound is generic
/// @param arguments the type arguments, or the component type of an array; empty for a raw type
record ResolvedType(Class<?> rawType, List<ResolvedType> arguments) {
    static final ResolvedType OBJECT = of(Object.class);

    static ResolvedType of(Class<?> type) {
        return new ResolvedType(type, type.isArray() ? List.of(of(type.getComponentType())) : List.of());
    }

    ResolvedType getArgument(int index) {
        return index < arguments.size() ? arguments.get(index) : OBJECT;
    }

    /// Resolves `declaredType`, which is used in the declaration of this type or of one of its supertypes.
    ResolvedType resolveType(Type declaredType) {
        return switch (declaredType) {
            case Class<?> type -> of(type);
            case ParameterizedType type ->
                new ResolvedType(
                        (Class<?>) type.getRawType(),
                        Arrays.stream(type.getActualTypeArguments())
                                .map(this::resolveType)
                                .toList());
            case GenericArrayType type -> {
                ResolvedType component = resolveType(type.getGenericComponentType());
                yield new ResolvedType(component.rawType.arrayType(), List.of(component));
            }
            case WildcardType type -> {
                Type[] bounds = type.getLowerBounds().length > 0 ? type.getLowerBounds() : type.getUpperBounds();
                yield of(bounds[0] instanceof Class<?> bound ? bound : WildcardType.class);
            }
            case TypeVariable<?> variable
            when variable.getGenericDeclaration() instanceof Class<?> owner ->
                findTypeArgument(owner, List.of(owner.getTypeParameters()).indexOf(variable));
            default -> OBJECT;
        };
    }

    /// Returns the type argument at `index` that this type passes to `supertype`, or `Object` if it passes none.
    ResolvedType findTypeArgument(Class<?> supertype, int index) {
        if (rawType == supertype) {
            return getArgument(index);
        }
        return Stream.concat(Stream.of(rawType.getGenericSuperclass()), Arrays.stream(rawType.getGenericInterfaces()))
                .filter(Objects::nonNull)
                .map(this::resolveType)
                .filter(parent -> supertype.isAssignableFrom(parent.rawType))
                .findFirst()
                .map(parent -> parent.findTypeArgument(supertype, index))
                .orElse(OBJECT);
    }

    @Override
    public String toString() {
        if (rawType.isArray()) {
            return getArgument(0) + "[]";
        }
        String name = rawType == WildcardType.class ? "?" : rawType.getSimpleName();
        return arguments.isEmpty()
                ? name
                : arguments.stream().map(String::valueOf).collect(joining(", ", name + "<", ">"));
    }
}
