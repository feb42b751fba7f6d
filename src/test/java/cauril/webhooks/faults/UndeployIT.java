package cauril.webhooks.faults;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import cauril.webhooks.faults.app.Barriers;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.signature.Secret;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// The application is undeployed while a webhook request has not yet reached the library's filter.
@Tag("faults")
class UndeployIT {
    @Test
    void requestThatIsStillInARequestListenerGets503() {
        assumeFalse(TestNode.isWildFly(), "Only Payara clears its request listeners while they run");
        SharedNodes.runWithNode(DatabaseType.POSTGRESQL, node -> {
            byte[] body = createPaymentEvent("undeployed").body();
            HttpRequest.Builder request = HttpRequest.newBuilder(node.server.getWebhookUri())
                    .header("Cauril-Signature", Secret.of(TestNode.SECRET).sign(body, Instant.now()))
                    .header(Barriers.PAUSE_HEADER, "true")
                    .POST(HttpRequest.BodyPublishers.ofByteArray(body));
            Path barrierFile = node.server.getDirectory().resolve(Barriers.FILE_NAME);
            Unchecked.run(() -> Files.createFile(barrierFile));
            var client = new ConcurrentClients<>(
                    1, _ -> node.server.sendRequest(request).statusCode());
            node.server.awaitLog(Barriers.LOG_MESSAGE);

            node.server.undeploy();
            Unchecked.run(() -> Files.delete(barrierFile));

            assertThat(client.awaitResults()).containsExactly(503);
            assertThat(node.inspector.getEventState("undeployed")).isEqualTo("unknown");
            node.server.redeploy();
        });
    }
}
