package cauril.webhooks;

import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.binding.DataObjectBinder;
import cauril.webhooks.internal.json.binding.JsonNode;
import jakarta.json.JsonObject;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The `data.object` of an event. Cauril does not document its fields, so this class assumes only `id`.
public final class DataObject {
    private final @Nullable String id;
    private final EventBody body;
    private volatile @Nullable JsonObject cachedJson;
    private volatile @Nullable JsonNode cachedNode;

    DataObject(@Nullable String id, EventBody body) {
        this.id = id;
        this.body = body;
    }

    /// Returns the `id` of the object, if it is a number or a non-empty string.
    public Optional<String> id() {
        return Optional.ofNullable(id);
    }

    /// Returns all fields, with exact numbers. The result is empty if `data.object` is absent or is not a JSON
    /// object.
    public JsonObject json() {
        JsonObject json = cachedJson;
        if (json == null) {
            json = body.parseDataObject();
            cachedJson = json;
        }
        return json;
    }

    /// Binds the object to a public record or bean with JSON-B. `orderId` is read from `order_id`, and unknown keys
    /// are ignored. Numbers are exact: `19.90` binds to a `BigDecimal` and fails for a `long`. A primitive field is
    /// required; a field of any other type is optional.
    ///
    /// @throws jakarta.json.bind.JsonbException if a field cannot receive its exact value. The message names the
    ///     field, its JSON type, its Java type and the fix, and never contains a value. Also if `data.object` is
    ///     absent or is not a JSON object.
    public <T> T as(Class<T> type) {
        JsonNode node = cachedNode;
        if (node == null) {
            node = JsonNode.parseDataObject(body, type);
            cachedNode = node;
        }
        return DataObjectBinder.bindObject(node, type, DoNotRetryException.class);
    }
}
