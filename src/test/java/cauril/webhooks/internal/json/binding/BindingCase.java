package cauril.webhooks.internal.json.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.EventTypes;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.EventContext;
import cauril.webhooks.server.recorder.BindingOutcome;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/// A row of `binding-cases.txt`.
public record BindingCase(String typeName, String json, String expected) {
    public static List<BindingCase> loadCases() throws IOException {
        try (InputStream input = BindingCase.class.getResourceAsStream("binding-cases.txt")) {
            return new String(input.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(line -> line.split(" \\| ", 3))
                    .map(columns -> new BindingCase(columns[0], columns[1], columns[2]))
                    .toList();
        }
    }

    public byte[] createBody(String eventId) {
        return """
                {"id":"%s","type":"%s","livemode":true,"data":{"object":%s}}""".formatted(eventId, BindingOutcome.EVENT_TYPE_PREFIX + typeName, json)
                .getBytes(UTF_8);
    }

    /// Binds the case in this JVM.
    public BindingOutcome bindLocally() throws ReflectiveOperationException {
        EventBody body = new EventBody(createBody("evt_1"));
        return BindingOutcome.bindEvent(
                EventTypes.create(new EventContext("default", body.parseEnvelope(), body, 1, () -> false)));
    }

    public void assertOutcome(BindingOutcome outcome) {
        if (expected.startsWith("!")) {
            assertThat(outcome.text())
                    .as("%s", this)
                    .startsWith("Cannot bind ")
                    .containsSubsequence(expected.substring(1).split(" \\.\\.\\. ", -1));
            assertThat(outcome.stackTrace()).as("%s", this).doesNotContain("4111");
        } else {
            assertThat(outcome.text()).as("%s%n%s", this, outcome.stackTrace()).isEqualTo(expected);
        }
    }
}
