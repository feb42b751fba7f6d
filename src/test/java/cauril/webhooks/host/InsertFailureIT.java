package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.assertPaidRowCount;
import static cauril.webhooks.host.HostWars.createJdbcWar;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import java.net.http.HttpRequest;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class InsertFailureIT extends HostTestBase {
    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();

    @Test
    void nodeIsUnhealthyWhileInsertIsRevokedAndRecoversWithoutWebhookRequests() {
        deployWar(createJdbcWar(database).withSetting("admin.password", "password"));
        awaitHealthStatus(200);
        var event = createPaymentEvent();

        database.executeStatements("REVOKE INSERT ON cauril_event FROM CURRENT_USER");
        assertThat(node.getSender().send(event).status()).isEqualTo(503);

        awaitHealthStatus(503);
        assertThat(readMetrics()).containsPattern("(?m)^cauril_healthy 0(\\.0)?$");
        node.awaitLog("a test insert failed", "permission denied");

        database.executeStatements("GRANT INSERT ON cauril_event TO CURRENT_USER");

        awaitHealthStatus(200);
        node.sendAndAssertAccepted(event);
        assertPaidRowCount(database, 1);
        assertThat(database.queryLong("SELECT count(*) FROM cauril_event")).isOne();
    }

    private void awaitHealthStatus(int expectedStatus) {
        awaitWithTimeout().until(() -> node.sendGet("/cauril/health").statusCode() == expectedStatus);
    }

    private String readMetrics() {
        String credentials = Base64.getEncoder().encodeToString("ana:password".getBytes(UTF_8));
        return node.sendRequest(HttpRequest.newBuilder(node.resolveUri("/cauril/metrics"))
                        .header("Authorization", "Basic " + credentials))
                .body();
    }
}
