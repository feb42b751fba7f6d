package cauril.webhooks.internal.json.binding;

import cauril.webhooks.internal.json.binding.JsonNode.ArrayNode;
import cauril.webhooks.internal.json.binding.JsonNode.ObjectNode;
import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeDeserializer;
import jakarta.json.stream.JsonParser.Event;
import java.lang.invoke.MethodType;
import java.lang.reflect.WildcardType;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Selects the [Normalizer] for a Java type, in the order in which JSON-B selects a mapping.
final class NormalizerFactory {
    private static final Map<Class<?>, Class<?>> OPTIONAL_NUMBERS = Map.of(
            OptionalInt.class, Integer.class, OptionalLong.class, Long.class, OptionalDouble.class, Double.class);

    /// The types that receive a value unchanged, each with the values that it accepts.
    private static final Map<Class<?>, Predicate<Field>> UNTYPED_VALUES = Map.of(
            Object.class, _ -> true,
            JsonValue.class, _ -> true,
            JsonStructure.class, field -> field.value() instanceof ObjectNode || field.value() instanceof ArrayNode,
            JsonObject.class, field -> field.value() instanceof ObjectNode,
            JsonArray.class, field -> field.value() instanceof ArrayNode,
            JsonString.class, field -> field.hasEvent(Event.VALUE_STRING),
            JsonNumber.class, field -> field.hasEvent(Event.VALUE_NUMBER));

    private final Map<ResolvedType, ObjectNormalizer> objectNormalizers = new ConcurrentHashMap<>();
    private final boolean requiresAllParameters;

    /// @param requiresAllParameters whether JSON-B needs an explicit null for each absent creator parameter
    NormalizerFactory(boolean requiresAllParameters) {
        this.requiresAllParameters = requiresAllParameters;
    }

    boolean requiresAllParameters() {
        return requiresAllParameters;
    }

    /// Creates the normalizer for `data.object` or for an element of a collection, where only the annotations of the
    /// class of `type` apply.
    Normalizer createForClass(ResolvedType type) {
        return createForProperty(type, new Annotations(List.of(type.rawType())), Formats.NONE);
    }

    Normalizer createForProperty(ResolvedType type, Annotations annotations, Formats formats) {
        if (annotations.find(JsonbTypeDeserializer.class) != null) {
            return ContainerNormalizers::appendUnchanged;
        }
        JsonbTypeAdapter adapter = annotations.find(JsonbTypeAdapter.class);
        if (adapter != null) {
            ResolvedType adaptedType = ResolvedType.of(adapter.value()).findTypeArgument(JsonbAdapter.class, 1);
            ScalarConverter converter = findConverter(adaptedType.rawType(), formats);
            return converter != null ? converter : createForClass(adaptedType);
        }
        return createDefault(type, formats);
    }

    /// Returns the normalizer for a record or bean. It is created on first use, because types can be recursive.
    ObjectNormalizer getForObject(ResolvedType type) {
        return objectNormalizers.computeIfAbsent(type, _ -> new ObjectNormalizer(type, this));
    }

    private Normalizer createDefault(ResolvedType type, Formats formats) {
        Class<?> rawType = type.rawType();
        ScalarConverter converter = findConverter(rawType, formats);
        if (converter != null) {
            return converter;
        }
        Predicate<Field> acceptsValue = UNTYPED_VALUES.get(rawType);
        if (acceptsValue != null) {
            return (field, output) -> {
                if (!acceptsValue.test(field)) {
                    throw field.createTypeMismatch();
                }
                ContainerNormalizers.appendUnchanged(field, output);
            };
        }
        ResolvedType firstArgument = type.getArgument(0);
        if (rawType == Optional.class) {
            return createForContent(firstArgument, formats);
        }
        if (rawType.isArray()) {
            return ContainerNormalizers.createForSequence(firstArgument, createForContent(firstArgument, formats));
        }
        if (Collection.class.isAssignableFrom(rawType)) {
            return firstArgument.equals(type.findTypeArgument(Collection.class, 0))
                    ? ContainerNormalizers.createForSequence(firstArgument, createForClass(firstArgument))
                    : Normalizer.createRejecting("JSON-B ignores its element type. Declare it as List or Set.");
        }
        if (rawType == EnumMap.class) {
            return Normalizer.createRejecting("JSON-B cannot instantiate this type. Declare it as Map.");
        }
        if (Map.class.isAssignableFrom(rawType)) {
            return createForMap(type, formats);
        }
        if (rawType == WildcardType.class) {
            return Normalizer.createRejecting("JSON-B ignores the generic bound of a wildcard. Remove the wildcard.");
        }
        if (rawType.getName().startsWith("java.")) {
            return Normalizer.createRejecting(
                    "JSON-B does not support this type. Declare it as String, or add @JsonbTypeAdapter.");
        }
        return (field, output) -> getForObject(type).appendNonNull(field, output);
    }

    private Normalizer createForMap(ResolvedType type, Formats formats) {
        ResolvedType keyType = type.getArgument(0);
        ResolvedType valueType = type.getArgument(1);
        if (!keyType.equals(type.findTypeArgument(Map.class, 0))
                || !valueType.equals(type.findTypeArgument(Map.class, 1))) {
            return Normalizer.createRejecting("JSON-B ignores its key and value types. Declare it as Map.");
        }
        ResolvedType convertedKeyType = keyType.equals(ResolvedType.OBJECT) ? ResolvedType.of(String.class) : keyType;
        return createForContent(convertedKeyType, Formats.NONE) instanceof ScalarConverter keyConverter
                ? ContainerNormalizers.createForMap(
                        keyType, keyConverter, valueType, createForContent(valueType, formats))
                : Normalizer.createRejecting("JSON-B does not support its key type. Declare the key as String.");
    }

    /// Creates the normalizer for the content of an `Optional`, an array or a map.
    private Normalizer createForContent(ResolvedType type, Formats formats) {
        Class<?> rawType = type.rawType();
        if (rawType.isAnnotationPresent(JsonbTypeAdapter.class)
                || rawType.isAnnotationPresent(JsonbTypeDeserializer.class)) {
            return Normalizer.createRejecting("JSON-B ignores the adapter or deserializer of " + type
                    + " inside an Optional, an array or a Map. Use the type directly or in a List.");
        }
        return createDefault(type, formats);
    }

    private static @Nullable ScalarConverter findConverter(Class<?> type, Formats formats) {
        Class<?> wrapperType = MethodType.methodType(type).wrap().returnType();
        return ScalarConverters.findConverter(OPTIONAL_NUMBERS.getOrDefault(type, wrapperType), formats);
    }
}
