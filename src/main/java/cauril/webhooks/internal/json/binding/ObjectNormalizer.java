package cauril.webhooks.internal.json.binding;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import cauril.webhooks.internal.json.binding.JsonNode.ObjectNode;
import cauril.webhooks.internal.json.binding.Property.Kind;
import cauril.webhooks.internal.text.LogSanitizer;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import jakarta.json.stream.JsonParser.Event;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Matches the keys of a JSON object to the properties of a record or bean. It omits keys that match no property.
final class ObjectNormalizer implements Normalizer {
    private final Class<?> rawType;
    private final NormalizerFactory factory;
    private final @Nullable JsonbTypeInfo typeInfo;
    private final @Nullable String instantiationFix;
    private final List<Property> properties;
    private final Set<String> propertyKeys;

    ObjectNormalizer(ResolvedType type, NormalizerFactory factory) {
        PropertyFinder finder = new PropertyFinder(type, factory);
        this.rawType = type.rawType();
        this.factory = factory;
        this.typeInfo = rawType.getDeclaredAnnotation(JsonbTypeInfo.class);
        this.instantiationFix = finder.findInstantiationFix();
        this.properties = finder.findProperties();
        this.propertyKeys = properties.stream().map(Property::key).collect(toUnmodifiableSet());
    }

    @Override
    public void appendNonNull(Field field, TokenParser output) {
        if (!(field.value() instanceof ObjectNode(Map<String, JsonNode> members))) {
            throw field.createTypeMismatch();
        }
        output.appendToken(Event.START_OBJECT, "", field);
        appendMembers(field, members, output);
        output.appendToken(Event.END_OBJECT, "", field);
    }

    private void appendMembers(Field field, Map<String, JsonNode> members, TokenParser output) {
        if (typeInfo != null && (members.containsKey(typeInfo.key()) || Modifier.isAbstract(rawType.getModifiers()))) {
            ObjectNormalizer subtype = appendTypeKey(typeInfo, field, members, output);
            if (subtype.rawType != rawType) {
                subtype.appendMembers(field, members, output);
                return;
            }
        }
        if (instantiationFix != null) {
            throw field.createError(instantiationFix);
        }
        Map<String, List<String>> unmatchedKeys = null;
        for (Property property : properties) {
            String key = property.key();
            if (property.comparableName() != null && !members.containsKey(key)) {
                unmatchedKeys = unmatchedKeys == null ? groupUnmatchedKeys(members) : unmatchedKeys;
                key = selectKey(
                        field, property, members, unmatchedKeys.getOrDefault(property.comparableName(), List.of(key)));
            }
            appendProperty(property, field.createChild(key, property.type(), members.get(key)), output);
        }
    }

    private Map<String, List<String>> groupUnmatchedKeys(Map<String, JsonNode> members) {
        return members.keySet().stream()
                .filter(key -> !propertyKeys.contains(key))
                .collect(groupingBy(JsonNames::toComparable));
    }

    private static String selectKey(Field parent, Property property, Map<String, JsonNode> members, List<String> keys) {
        String key = keys.getFirst();
        if (keys.size() > 1) {
            throw parent.createChild(key, property.type(), members.get(key))
                    .createError("The key \"" + LogSanitizer.sanitize(keys.get(1))
                            + "\" matches the same property. Select one of the keys with @JsonbProperty.");
        }
        return key;
    }

    private void appendProperty(Property property, Field field, TokenParser output) {
        if (field.value() != null) {
            output.appendToken(Event.KEY_NAME, property.jsonbKey(), field);
            property.normalizer().appendValue(field, output);
        } else if (property.kind() == Kind.READ_ONLY_PRIMITIVE) {
            property.normalizer().appendNonNull(field, output);
        } else if (property.kind() != Kind.READ_ONLY) {
            Normalizer.requireNullable(field);
            if (property.kind() == Kind.PARAMETER && factory.requiresAllParameters()) {
                output.appendToken(Event.KEY_NAME, property.jsonbKey(), field);
                output.appendToken(Event.VALUE_NULL, "", field);
            }
        }
    }

    /// Appends the key that selects a subtype, and returns the normalizer of that subtype.
    private ObjectNormalizer appendTypeKey(
            JsonbTypeInfo info, Field field, Map<String, JsonNode> members, TokenParser output) {
        Field typeKey = field.createChild(info.key(), ResolvedType.of(String.class), members.get(info.key()));
        for (JsonbSubtype subtype : info.value()) {
            if (typeKey.hasEvent(Event.VALUE_STRING) && subtype.alias().equals(typeKey.getText())) {
                ObjectNormalizer normalizer = factory.getForObject(ResolvedType.of(subtype.type()));
                if (normalizer.propertyKeys.contains(info.key())) {
                    throw typeKey.createError(
                            "JSON-B does not pass the key of @JsonbTypeInfo to a property. Remove that property from "
                                    + subtype.type().getSimpleName() + ".");
                }
                output.appendToken(Event.KEY_NAME, info.key(), typeKey);
                output.appendToken(Event.VALUE_STRING, subtype.alias(), typeKey);
                return normalizer;
            }
        }
        throw typeKey.createError("It must select a subtype of " + rawType.getSimpleName()
                + ". Add a @JsonbSubtype for its value; the declared aliases are "
                + Stream.of(info.value()).map(JsonbSubtype::alias).collect(joining(", ")) + ".");
    }
}
