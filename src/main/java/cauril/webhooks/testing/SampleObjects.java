package cauril.webhooks.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// A sample `data.object` for each event type. Cauril documents no resource, so this project defines the fields.
final class SampleObjects {
    private static final JsonObject SAMPLES_BY_TYPE = loadSamples();
    private static final JsonObject DEFAULT_SAMPLE = JsonValues.parseObject("{\"id\":\"obj_1001\"}");

    private SampleObjects() {}

    static JsonObject getSample(String type) {
        return SAMPLES_BY_TYPE.getOrDefault(type, DEFAULT_SAMPLE).asJsonObject();
    }

    private static JsonObject loadSamples() {
        try (InputStream input = requireNonNull(SampleObjects.class.getResourceAsStream("samples.json"))) {
            return JsonValues.parseObject(new String(input.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
