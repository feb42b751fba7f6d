package cauril.webhooks.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;

/// The fields of an event that a peer reads. JSON-B ignores the others.
public class EventEnvelope {
    private static final Jsonb JSONB = JsonbBuilder.create();

    public String id;
    public String type;
    public Data data;

    static EventEnvelope parseBody(byte[] body) {
        return JSONB.fromJson(new String(body, UTF_8), EventEnvelope.class);
    }

    String getObjectId() {
        return data.object.id;
    }

    public static class Data {
        public DataObject object;
    }

    public static class DataObject {
        public String id;
    }
}
