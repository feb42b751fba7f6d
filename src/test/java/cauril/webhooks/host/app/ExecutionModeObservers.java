package cauril.webhooks.host.app;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.InvoiceEvent;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.RefundEvent;
import cauril.webhooks.SubscriptionEvent;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;

/// Non-transactional and batched groups. Each observer call inserts a row into `observer_call`, on PostgreSQL.
@ApplicationScoped
public class ExecutionModeObservers {
    public static final String CREATE_TABLE_SQL =
            "CREATE TABLE observer_call (observer TEXT, event_id TEXT, detail TEXT, transaction_id BIGINT)";

    /// No receipt is sent until this many are in progress.
    public static final int CONCURRENT_RECEIPT_COUNT = 30;

    private final CountDownLatch allReceiptsStarted = new CountDownLatch(CONCURRENT_RECEIPT_COUNT);

    @Inject
    CallLog callLog;

    @Inject
    RequestId requestId;

    @Resource
    TransactionSynchronizationRegistry transactionRegistry;

    @ObserverGroup(value = "receipts", after = "default", transactional = false)
    void sendReceipt(@Observes RefundEvent.Succeeded event) throws InterruptedException {
        allReceiptsStarted.countDown();
        allReceiptsStarted.await();
        String detail = "transaction=" + transactionRegistry.getTransactionKey() + " stale=" + event.stale();
        callLog.commitCall("sendReceipt", event, detail);
    }

    /// Reads from a socket without a timeout, for as long as the test listens on `port`.
    @ObserverGroup(value = "remote", transactional = false)
    void callRemoteService(@Observes InvoiceEvent.Paid event) {
        int port = event.object().json().getInt("port");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            var _ = socket.getInputStream().read();
        } catch (IOException _) {
            // The test has closed its server socket, or the attempt was interrupted.
        }
    }

    @ObserverGroup(value = "ledger", batchSize = 20)
    void bookEntry(@Observes SubscriptionEvent.Created event) {
        callLog.insertCall("bookEntry", event, requestId.getValue());
        if (event.id().equals("poison")) {
            throw new IllegalStateException("The entry is invalid.");
        }
    }

    @ObserverGroup(value = "ledger", batchSize = 20)
    void confirmEntry(@Observes(during = TransactionPhase.AFTER_SUCCESS) SubscriptionEvent.Created event) {
        callLog.commitCall("confirmEntry", event, requestId.getValue());
    }

    /// Identifies the request context.
    @RequestScoped
    public static class RequestId {
        private final String value = UUID.randomUUID().toString();

        public String getValue() {
            return value;
        }
    }

    /// Writes the table `observer_call`.
    @ApplicationScoped
    public static class CallLog {
        @PersistenceContext
        EntityManager entityManager;

        @Transactional(Transactional.TxType.REQUIRES_NEW)
        public void commitCall(String observer, CaurilEvent event, String detail) {
            insertCall(observer, event, detail);
        }

        public void insertCall(String observer, CaurilEvent event, String detail) {
            entityManager
                    .createNativeQuery("INSERT INTO observer_call VALUES (?, ?, ?, txid_current())")
                    .setParameter(1, observer)
                    .setParameter(2, event.id())
                    .setParameter(3, detail)
                    .executeUpdate();
        }
    }
}
