package cauril.webhooks.internal.json.binding;

import org.jspecify.annotations.Nullable;

/// A creator parameter, setter or field of an application type.
///
/// @param key the JSON key that has precedence
/// @param comparableName also matches keys, by [JsonNames#toComparable]; null if `@JsonbProperty` sets `key`
/// @param jsonbKey the key under which JSON-B expects the value
record Property(
        Kind kind,
        String key,
        @Nullable String comparableName,
        String jsonbKey,
        ResolvedType type,
        Normalizer normalizer) {
    enum Kind {
        PARAMETER,
        WRITABLE,
        /// A field that JSON-B cannot write to. It is an error if the JSON has a value for it.
        READ_ONLY,
        /// A primitive field that JSON-B cannot write to and that other classes can read. It is always an error.
        READ_ONLY_PRIMITIVE
    }

    static Property of(
            Kind kind,
            String javaName,
            @Nullable String explicitKey,
            String jsonbKey,
            ResolvedType type,
            Normalizer normalizer) {
        return explicitKey != null
                ? new Property(kind, explicitKey, null, jsonbKey, type, normalizer)
                : new Property(
                        kind,
                        JsonNames.toSnakeCase(javaName),
                        JsonNames.toComparable(javaName),
                        jsonbKey,
                        type,
                        normalizer);
    }
}
