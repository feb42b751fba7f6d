package cauril.webhooks.internal.store.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.MalformedEventException;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import jakarta.json.JsonException;
import jakarta.json.stream.JsonParser;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/// The ids to which an event refers: the string values of the keys that end in `_id` or `Id`, in `data.object` and
/// in its `metadata`.
///
/// Erasure finds the rows of `cauril_related` by extracting the ids again, so these rules must not change.
public final class RelatedIds {
    /// Further ids of an event are ignored.
    static final int MAX_IDS_PER_EVENT = 64;

    /// A longer value, in code points, is ignored.
    static final int MAX_ID_LENGTH = 255;

    /// The keys from the envelope to `metadata`. The objects at the last two keys have ids.
    private static final List<String> PATH = List.of("data", "object", "metadata");

    private RelatedIds() {}

    /// Returns the distinct ids in the order of `body`. It builds no tree.
    static Set<String> extractIds(byte[] body) {
        Set<String> ids = new LinkedHashSet<>();
        try (JsonParser parser = new EventBody(body).createParser()) {
            if (parser.next() == JsonParser.Event.START_OBJECT) {
                collectIds(parser, 0, ids);
            }
            return ids;
        } catch (JsonException | MalformedEventException _) {
            // The endpoint stores only valid bodies. One that was changed with SQL must not stop indexing or erasure.
            return ids;
        }
    }

    /// Returns the value of `cauril_related.id_hash`. With 10^9 stored ids, about one search in 10^10 collides.
    public static long computeHash(String id) {
        UUID hash = UUID.nameUUIDFromBytes(TextColumnCodec.encode(id).getBytes(UTF_8));
        return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
    }

    /// Consumes the members of the object at the first `depth` keys of [#PATH].
    private static void collectIds(JsonParser parser, int depth, Set<String> ids) {
        while (ids.size() < MAX_IDS_PER_EVENT && parser.next() == JsonParser.Event.KEY_NAME) {
            String key = parser.getString();
            switch (parser.next()) {
                case START_OBJECT -> {
                    if (depth < PATH.size() && key.equals(PATH.get(depth))) {
                        collectIds(parser, depth + 1, ids);
                    } else {
                        parser.skipObject();
                    }
                }
                case START_ARRAY -> parser.skipArray();
                case VALUE_STRING -> {
                    if (depth >= PATH.size() - 1 && (key.endsWith("_id") || key.endsWith("Id"))) {
                        addIfValid(parser.getString(), ids);
                    }
                }
                default -> {}
            }
        }
    }

    private static void addIfValid(String id, Set<String> ids) {
        if (isValidId(id)) {
            ids.add(id);
        }
    }

    /// Whether `text` has 1 to 255 code points, like an event id.
    public static boolean isValidId(String text) {
        return !text.isEmpty() && text.codePointCount(0, text.length()) <= MAX_ID_LENGTH;
    }
}
