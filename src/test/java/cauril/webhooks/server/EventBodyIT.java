package cauril.webhooks.server;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.server.recorder.ObservedAttempt;
import jakarta.json.JsonObject;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The values that observers read from each form of body that a sender may write.
class EventBodyIT extends DefaultSettingsTestBase {
    /// Script fields that force a second attempt, which reads the body from the database.
    private static final String FAIL_FIRST_ATTEMPT = "\"then\": \"throw\", \"times\": 1";

    @Test
    void storedBytesEqualSentBytes() {
        String bodyTemplate = "\uFEFF" + """
                {
                  "id": "$ID",
                  "type": "payment.created",
                  "data": { "object": { "name": "Año ₲ 🧾", "nul": "a\\u0000b", %s } }
                }
                """.formatted(FAIL_FIRST_ATTEMPT).replace("\n", "\r\n");

        String eventId = sendAndAwaitCommit(bodyTemplate).eventId;

        assertThat(getObservedAttempts(eventId)).hasSize(2).allSatisfy(attempt -> {
            assertThat(attempt.rawBody)
                    .isEqualTo(bodyTemplate.replace("$ID", eventId).getBytes(UTF_8));
            assertThat(parseDataObject(attempt).getString("name")).isEqualTo("Año ₲ 🧾");
            assertThat(parseDataObject(attempt).getString("nul")).isEqualTo("a\0b");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "application/json",
                "application/json; charset=ISO-8859-1",
                "text/plain; charset=UTF-16",
                "application/json; charset=no-such-charset",
                "application/x-www-form-urlencoded",
                "multipart/form-data; boundary=x"
            })
    void bodyIsDecodedAsUtf8RegardlessOfContentTypeAndDefaultCharset(String contentType) {
        var event = createPaymentEvent().with("name", "Año");
        var request = HttpRequest.newBuilder(node.getWebhookUri())
                .header("Cauril-Signature", signBody(event.body()))
                .POST(BodyPublishers.ofByteArray(event.body()));
        if (!contentType.isEmpty()) {
            request.header("Content-Type", contentType);
        }

        assertThat(node.sendRequest(request).body()).startsWith("accepted");

        assertThat(parseDataObject(awaitCommit(event.id())).getString("name")).isEqualTo("Año");
        assertThat(node.sendGet("/invocations").body()).as("default charset").isEqualTo("ISO-8859-1");
    }

    @Test
    void unknownTypeFieldsAndApiVersionAreDelivered() {
        ObservedAttempt attempt = sendAndAwaitCommit("""
                {"id": "$ID", "type": "dispute.opened", "api_version": "2099-01-01", "extra": [{"id": "no"}],
                 "data": {"previous": {"id": "no"}, "object": {"id": "dis_1", "new": true}}}""");

        assertThat(attempt.type).isEqualTo("dispute.opened");
        assertThat(attempt.apiVersion).isEqualTo("2099-01-01");
        assertThat(attempt.objectId).isEqualTo("dis_1");
        assertThat(attempt.objectJson).isEqualTo("{\"id\":\"dis_1\",\"new\":true}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ", \"data\": null",
                ", \"data\": []",
                ", \"data\": {\"object\": null}",
                ", \"data\": {\"object\": \"pay_1\"}",
                ", \"data\": {\"object\": {}}"
            })
    void eventWithoutObjectOrObjectIdIsDelivered(String dataField) {
        ObservedAttempt attempt =
                sendAndAwaitCommit("{\"id\": \"$ID\", \"type\": \"payment.created\"" + dataField + "}");

        assertThat(attempt.objectId).isNull();
        assertThat(attempt.objectJson).isEqualTo("{}");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
                    "2027-01-15T08:00:00Z",           2027-01-15T08:00:00Z
                    "2027-01-15T05:00:00-03:00",      2027-01-15T08:00:00Z
                    "2027-01-15T08:00:00.000000000Z", 2027-01-15T08:00:00Z
                    "2027-01-15T08:00:00.123456789Z", 2027-01-15T08:00:00.123456789Z
                    1800000000,                       2027-01-15T08:00:00Z
                    1800000000000,                    2027-01-15T08:00:00Z
                    "2027-01-15T08:00:00",
                    "last Tuesday",
                    {},
                    """)
    void createdAtIsParsedOnlyIfUnambiguous(String jsonValue, String expectedInstant) {
        ObservedAttempt attempt = sendAndAwaitCommit(
                "{\"id\": \"$ID\", \"type\": \"payment.created\", \"created_at\": " + jsonValue + "}");

        assertThat(attempt.createdAt).isEqualTo(expectedInstant);
    }

    @Test
    void numbersKeepTheirPrecisionInJsonAndInRecords() {
        ObservedAttempt attempt = sendAndAwaitCommit("""
                {"id": "$ID", "type": "payment.created", "data": {"object": {"bind": true, "order_id": "order_7",
                 "amount": 9007199254740993, "unit_price": 19.90, "payer": {"full_name": "Año"}, "tags": ["a"]}}}""");

        assertThat(attempt.objectJson).contains("\"amount\":9007199254740993,", "\"unit_price\":19.90,");
        assertThat(attempt.boundRecord)
                .isEqualTo("Payment[orderId=order_7, amount=9007199254740993, unitPrice=19.90,"
                        + " payer=Payer[fullName=Año], tags=[a]]");
    }

    @Test
    void missingFieldsAreNullInRecords() {
        ObservedAttempt attempt = sendAndAwaitCommit(createPaymentEvent().object("{\"bind\": true, \"amount\": 5}"));

        assertThat(attempt.boundRecord)
                .isEqualTo("Payment[orderId=null, amount=5, unitPrice=null, payer=null, tags=null]");
    }

    private static JsonObject parseDataObject(ObservedAttempt attempt) {
        return JSON.fromJson(attempt.objectJson, JsonObject.class);
    }
}
