package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.host.Commands.runCommand;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.demo.launch.Ports;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseServer;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TempDirectories;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/// Builds `examples/host` against the packaged jar, and runs it on the documented datasource.
@Tag("host")
@ParameterizedClass
@MethodSource("cauril.webhooks.fixture.DatabaseType#getServerTypes")
class ExampleIT {
    private static final Path WAR = Path.of("examples/host/target/shop.war");
    private static final int WORKER_COUNT = 24;
    private static final String MX_SECRET = "whsec_mx";
    private static final String BR_SECRET = "whsec_br";
    private static final String READ_ONLY_PASSWORD = "support-password";
    private static final String IMPORTED_EVENT_ID = "evt_imported";
    private static final Queue<String> ACCEPTED_MAILS = new ConcurrentLinkedQueue<>();
    private static final Queue<String> REJECTED_MAILS = new ConcurrentLinkedQueue<>();

    private static volatile boolean mailServerUnavailable;
    private static HttpServer mailServer;
    private static DatabaseServer databaseServer;
    private static TcpProxy databaseProxy;
    private static TestDatabase database;
    private static DatabaseInspector inspector;
    private static TestNode node;
    private static TestSender mxSender;
    private static TestSender brSender;

    @Parameter
    DatabaseType databaseType;

    @BeforeAll
    static void buildExample() {
        String repositoryOption = "-Dmaven.repo.local=" + System.getProperty("localRepository");
        runCommand(
                "mvn",
                "-B",
                repositoryOption,
                "install:install-file",
                "-Dfile=target/cauril-webhooks.jar",
                "-DpomFile=pom.xml");
        assertThat(runCommand("mvn", "-B", repositoryOption, "-f", "examples/host", "package"))
                .contains("Tests run: 1, Failures: 0, Errors: 0");
    }

    @BeforeAll
    static void startMailServer() throws IOException {
        mailServer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        mailServer.createContext("/", exchange -> {
            boolean unavailable = mailServerUnavailable;
            (unavailable ? REJECTED_MAILS : ACCEPTED_MAILS)
                    .add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(unavailable ? 503 : 204, -1);
            exchange.close();
        });
        mailServer.start();
    }

    @BeforeParameterizedClassInvocation
    static void deployExample(DatabaseType databaseType) throws IOException {
        databaseServer = databaseType.startDedicatedServer();
        database = databaseServer.createDatabase();
        inspector = DatabaseInspector.of(database);
        database.executeStatements(
                Files.readString(Path.of("examples/host/tables.sql")).strip().split(";"));
        Path processedIds =
                Files.writeString(TempDirectories.createDirectory("import").resolve("ids.txt"), IMPORTED_EVENT_ID);
        node = new TestNode()
                .withContextPath("/shop")
                .withSetting("mode", null)
                .withSetting("secret", null)
                .withSetting("accounts.mx.secret", MX_SECRET)
                .withSetting("accounts.br.secret", BR_SECRET)
                .withSetting("admin.password", "operator-password")
                .withSetting("admin.read-only-password", READ_ONLY_PASSWORD)
                .withEnvironmentVariable("SHOP_PROCESSED_IDS_FILE", processedIds.toString())
                .withSetting("workers", String.valueOf(WORKER_COUNT))
                .withEnvironmentVariable(
                        "SHOP_MAIL_URL",
                        "http://" + Ports.LOOPBACK + ":"
                                + mailServer.getAddress().getPort());
        databaseProxy = new TcpProxy(databaseServer.getPort());
        DocumentedDataSourceSetup.startNode(node, database.withProxyPort(databaseProxy.getPort()));
        node.deploy(WAR);
        mxSender = new TestSender(node.resolveUri("/webhooks/cauril/mx"), MX_SECRET);
        brSender = new TestSender(node.resolveUri("/webhooks/cauril/br"), BR_SECRET);
    }

    @AfterParameterizedClassInvocation
    static void stopExample() {
        node.close();
        databaseProxy.close();
        databaseServer.close();
        ACCEPTED_MAILS.clear();
        REJECTED_MAILS.clear();
    }

    @AfterAll
    static void stopMailServer() {
        mailServer.stop(0);
    }

    @Test
    void warContainsOnlyLibraryJar() throws IOException {
        try (FileSystem war = FileSystems.newFileSystem(WAR);
                Stream<Path> libraryDirectory = Files.list(war.getPath("WEB-INF/lib"))) {
            List<Path> jars = libraryDirectory.toList();

            assertThat(jars).hasSize(1);
            assertThat(Files.readAllBytes(jars.getFirst()))
                    .isEqualTo(Files.readAllBytes(Path.of("target/cauril-webhooks.jar")));
        }
    }

    @Test
    void duplicatePaymentIsCreditedOnce() {
        insertOrder("duplicate");
        TestEvent<?> payment = createOrderEvent("payment.succeeded", "duplicate");

        sendAndAssertAccepted(payment);
        inspector.awaitNoPendingJobs();
        assertThat(mxSender.send(payment)).hasToString("200 duplicate");

        assertBalance("duplicate", 4990);
    }

    @Test
    void accountsAreSeparateAndImportedIdIsDuplicate() {
        insertOrder("accounts");
        database.executeStatements(
                "INSERT INTO purchase (id, account, payment_id) VALUES ('accounts_br', 'br', 'pay_accounts')");
        TestEvent<?> imported =
                createOrderEvent("payment.succeeded", "accounts").id(IMPORTED_EVENT_ID);

        assertThat(mxSender.send(imported)).hasToString("200 duplicate");
        assertThat(brSender.send(imported)).hasToString("200 accepted");

        assertBalance("accounts", 0);
        assertBalance("accounts_br", 4990);
        assertThat(node.sendRequest(createSupportRequest("metrics")).body())
                .containsPattern("cauril_secret_matches_total\\{account=\"br\",secret=\"current-1\"} 1(\\.0)?\\n")
                .doesNotContain(BR_SECRET);
    }

    @Test
    void paymentStatusFollowsProcessing() {
        assertThat(getPaymentStatus("mx", "status")).isEqualTo("unpaid");

        sendAndAssertAccepted(createOrderEvent("payment.succeeded", "status"));
        awaitWithTimeout().until(() -> getPaymentStatus("mx", "status"), "processing"::equals);
        insertOrder("status");

        awaitWithTimeout().until(() -> getPaymentStatus("mx", "status"), "paid"::equals);
        assertThat(getPaymentStatus("br", "status")).isEqualTo("unpaid");
    }

    @Test
    void deadJobSendsAlertAndSupportCanOnlyReadIt() {
        insertOrder("dead");

        String eventId = sendAndAssertAccepted(createRefundEvent("dead", -1));

        awaitWithTimeout()
                .until(() -> ACCEPTED_MAILS.stream()
                        .anyMatch(mail -> mail.startsWith(
                                "The job mx/" + eventId + "/default is dead: cauril.webhooks.DoNotRetryException")));
        assertThat(node.sendRequest(createSupportRequest("api/events/" + eventId))
                        .body())
                .contains("\"state\":\"dead\"");
        HttpRequest.Builder replay = createSupportRequest("api/events/" + eventId + "/replay")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.noBody());
        assertThat(node.sendRequest(replay).statusCode()).isEqualTo(403);
    }

    @Test
    void staleEventDoesNotOverwriteStatus() {
        insertOrder("stale");
        sendAndAssertAccepted(createOrderEvent("payment.succeeded", "stale"));
        inspector.awaitNoPendingJobs();

        sendAndAssertAccepted(createOrderEvent("payment.processing", "stale")
                .createdAt(Instant.now().minusSeconds(600)));
        inspector.awaitNoPendingJobs();

        assertThat(inspector.queryColumn("SELECT payment_status FROM purchase WHERE id = 'stale'"))
                .containsExactly("payment.succeeded");
    }

    @Test
    void refundAndPaymentThatPrecedeTheirOrderSucceedOnRetry() {
        String refundId = sendAndAssertAccepted(createRefundEvent("early", 990));
        String paymentId = sendAndAssertAccepted(createOrderEvent("payment.succeeded", "early"));
        Stream.of(refundId, paymentId)
                .forEach(eventId -> awaitWithTimeout()
                        .until(() -> inspector.getAttemptOutcomes(eventId).contains("failed")));

        insertOrder("early");

        assertBalance("early", 4000);
    }

    @Test
    void concurrentRefundsLoseNoUpdate() {
        insertOrder("race");
        sendAndAssertAccepted(createOrderEvent("payment.succeeded", "race"));
        inspector.awaitNoPendingJobs();

        IntStream.range(0, 60).parallel().forEach(_ -> sendAndAssertAccepted(createRefundEvent("race", 10)));

        assertBalance("race", 4390);
    }

    @Test
    void failedMailIsRetriedAndDoesNotRollBackPayment() {
        String expectedMail = "Thank you for paying mail.";
        insertOrder("mail");
        mailServerUnavailable = true;

        sendAndAssertAccepted(createOrderEvent("payment.succeeded", "mail"));

        awaitWithTimeout().until(() -> REJECTED_MAILS.contains(expectedMail));
        assertThat(getBalance("mail")).isEqualTo(4990);
        mailServerUnavailable = false;
        assertBalance("mail", 4990);
        assertThat(ACCEPTED_MAILS).containsOnlyOnce(expectedMail);
    }

    @Test
    void documentedPoolRecoversFromDatabaseRestart() {
        insertOrder("restart");
        databaseServer.stop();
        databaseServer.start();

        TestEvent<?> payment = createOrderEvent("payment.succeeded", "restart");
        awaitWithTimeout().until(() -> mxSender.send(payment).acknowledged());

        assertBalance("restart", 4990);
        awaitWithTimeout().until(() -> ACCEPTED_MAILS.contains("Thank you for paying restart."));
        // The recovery is permanent: no later eviction closes the new connections.
        for (int i = 1; i <= 5; i++) {
            sendAndAssertAccepted(createRefundEvent("restart", 1));
            assertBalance("restart", 4990 - i);
        }
    }

    @Test
    void documentedPoolRecoversFromSilentConnections() throws SQLException {
        insertOrder("silent");
        sendAndAssertAccepted(createOrderEvent("payment.succeeded", "silent"));
        inspector.awaitNoPendingJobs();
        growPool("silent");

        insertOrder("recovery");
        TestEvent<?> payment = createOrderEvent("payment.succeeded", "recovery");
        // The documented limit of 60 s includes one socket timeout.
        Duration recoveryTimeout = Duration.ofSeconds(60)
                .minus(DocumentedDataSourceSetup.SOCKET_TIMEOUT)
                .plus(DocumentedDataSourceSetup.SCALED_SOCKET_TIMEOUT);

        databaseProxy.blackholeConnections();

        // The mail follows the payment's commit, so the application's own use of the pool has recovered too.
        awaitWithTimeout("recovery from silent connections")
                .atMost(recoveryTimeout)
                .until(() -> mxSender.send(payment).acknowledged()
                        && ACCEPTED_MAILS.contains("Thank you for paying recovery."));
        assertBalance("recovery", 4990);
    }

    /// Blocks all workers on the row of `orderId`, so that the pool afterwards has an idle connection for each.
    private static void growPool(String orderId) throws SQLException {
        try (Connection connection = database.createDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("SELECT id FROM purchase WHERE id = '" + orderId + "' FOR UPDATE");
            for (int i = 0; i < WORKER_COUNT; i++) {
                sendAndAssertAccepted(createRefundEvent(orderId, 1));
            }
            String sessions = database.type() == DatabaseType.POSTGRESQL
                    ? "pg_stat_activity WHERE datname = current_database()"
                    : "information_schema.processlist";
            awaitWithTimeout().until(() -> inspector.countRows(sessions) > WORKER_COUNT + 2);
            connection.rollback();
        }
        assertBalance(orderId, 4990 - WORKER_COUNT);
    }

    private static void insertOrder(String orderId) {
        database.executeStatements(
                "INSERT INTO purchase (id, account, payment_id) VALUES ('%1$s', 'mx', 'pay_%1$s')".formatted(orderId));
    }

    /// Sends `event` to the account `mx`, and returns its id.
    private static String sendAndAssertAccepted(TestEvent<?> event) {
        assertThat(mxSender.send(event)).hasToString("200 accepted");
        return event.id();
    }

    private static String getPaymentStatus(String account, String orderId) {
        return node.sendGet("/payment-status?account=" + account + "&order=" + orderId)
                .body();
    }

    private static HttpRequest.Builder createSupportRequest(String path) {
        return HttpRequest.newBuilder(node.resolveUri("/cauril/" + path))
                .header("Authorization", AdminClient.createBasicAuthorization("support", READ_ONLY_PASSWORD));
    }

    private static TestEvent<?> createOrderEvent(String type, String orderId) {
        return createEvent(type).objectId("pay_" + orderId).with("order_id", orderId);
    }

    private static TestEvent<?> createRefundEvent(String orderId, int amount) {
        return createEvent("refund.succeeded")
                .with("payment_id", "pay_" + orderId)
                .with("amount", amount);
    }

    private static void assertBalance(String orderId, long expectedBalance) {
        inspector.awaitNoPendingJobs();
        assertThat(getBalance(orderId)).isEqualTo(expectedBalance);
    }

    private static long getBalance(String orderId) {
        return database.queryLong("SELECT balance FROM purchase WHERE id = ?", orderId);
    }
}
