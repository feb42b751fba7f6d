package cauril.webhooks.internal.json.binding;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.JsonbException;
import jakarta.json.bind.serializer.DeserializationContext;
import jakarta.json.bind.serializer.JsonbDeserializer;
import jakarta.json.stream.JsonParser;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Binds `data.object` to one application type: it normalizes the JSON, and JSON-B reads the result.
public final class DataObjectBinder {
    /// The library is in the WAR, so this map is collected with the application. A `ClassValue` would leak the class
    /// loader through a server class such as `JsonObject`.
    private static final Map<Class<?>, DataObjectBinder> BINDERS = new ConcurrentHashMap<>();

    private static final ScopedValue<TokenParser> CURRENT_TOKENS = ScopedValue.newInstance();

    private final ResolvedType type;
    private final NormalizerFactory factory;
    private final Normalizer normalizer;
    private final Jsonb jsonb;
    private volatile @Nullable DataObjectBinder fallback;

    private DataObjectBinder(Class<?> rawType, boolean requiresAllParameters) {
        type = ResolvedType.of(rawType);
        factory = new NormalizerFactory(requiresAllParameters);
        normalizer = factory.createForClass(type);
        jsonb = JsonbBuilder.create(new JsonbConfig()
                .withPropertyNamingStrategy(JsonNames::toSnakeCase)
                .withCreatorParametersRequired(requiresAllParameters)
                .withDeserializers(new TokenDeserializer(rawType)));
    }

    /// Returns `object` as an instance of `type`.
    ///
    /// @param preservedType an exception that application code throws is redacted, unless it has this type
    /// @throws JsonbException that names the field, its JSON type, its Java type and the fix, but no value
    public static <T> T bindObject(JsonNode object, Class<T> type, Class<? extends Throwable> preservedType) {
        DataObjectBinder binder = BINDERS.computeIfAbsent(type, _ -> new DataObjectBinder(type, false));
        return type.cast(binder.createInstance(object, preservedType));
    }

    private Object createInstance(JsonNode object, Class<? extends Throwable> preservedType) {
        Field root = new Field(null, "", type, object);
        TokenParser tokens = new TokenParser();
        try {
            normalizer.appendNonNull(root, tokens);
        } catch (IllegalArgumentException e) {
            // The pattern of a format annotation is invalid.
            throw createTypeError(root, RedactedException.redactFailure(e, preservedType));
        }
        try {
            return ScopedValue.where(CURRENT_TOKENS, tokens).call(() -> jsonb.fromJson("{}", ResultHolder.class)).value;
        } catch (RuntimeException e) {
            if (!tokens.isUnread()) {
                throw new JsonbException(
                        tokens.getCurrentField()
                                .formatError(
                                        "A constructor, setter, adapter, deserializer, format or collection rejected the"
                                                + " value. Change the code that the cause shows, or declare another type."),
                        RedactedException.redactFailure(e, preservedType));
            }
            if (factory.requiresAllParameters()) {
                // JSON-B has read no value, so `e` needs no redaction.
                throw createTypeError(root, e);
            }
            // Yasson 3.0.4, in WildFly, rejects `record Page<T>(T first)` unless all creator parameters are required.
            // That is not the default, because it also applies to the types that a custom deserializer reads.
            DataObjectBinder replacement =
                    Objects.requireNonNullElseGet(fallback, () -> new DataObjectBinder(type.rawType(), true));
            fallback = replacement;
            Object instance = replacement.createInstance(object, preservedType);
            BINDERS.put(type.rawType(), replacement);
            return instance;
        }
    }

    private static JsonbException createTypeError(Field root, Throwable cause) {
        return new JsonbException(
                root.formatError("JSON-B rejected the type; the cause has the details."
                        + " Make every nested record and class public, and check the JSON-B annotations."),
                cause);
    }

    private static final class ResultHolder {
        private final Object value;

        ResultHolder(Object value) {
            this.value = value;
        }
    }

    /// JSON-B accepts a custom parser only from a deserializer. This one ignores the placeholder input `{}` and
    /// passes the current tokens, which are also positioned at `START_OBJECT`.
    private record TokenDeserializer(Class<?> type) implements JsonbDeserializer<ResultHolder> {
        @Override
        public ResultHolder deserialize(JsonParser placeholder, DeserializationContext context, Type holderType) {
            return new ResultHolder(context.deserialize(type, CURRENT_TOKENS.get()));
        }
    }
}
