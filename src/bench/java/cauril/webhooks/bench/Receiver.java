package cauril.webhooks.bench;

import cauril.webhooks.bench.host.Shipment;
import cauril.webhooks.bench.observer.BatchedObserver;
import cauril.webhooks.bench.observer.DependentObservers;
import cauril.webhooks.bench.observer.InboxServlet;
import cauril.webhooks.bench.observer.MailObserver;
import cauril.webhooks.bench.observer.ObserverMode;
import cauril.webhooks.bench.observer.ObserverModeServlet;
import cauril.webhooks.bench.observer.PaymentHandler;
import cauril.webhooks.bench.observer.PlainObserver;
import cauril.webhooks.bench.observer.SecondaryObservers;
import cauril.webhooks.bench.peer.DbSchedulerPeer;
import cauril.webhooks.bench.peer.EventEnvelope;
import cauril.webhooks.bench.peer.IdempotentProcessor;
import cauril.webhooks.bench.peer.InboxRow;
import cauril.webhooks.bench.peer.JobRunrPeer;
import cauril.webhooks.bench.peer.NoInboxPeer;
import cauril.webhooks.bench.peer.Peer;
import cauril.webhooks.bench.peer.PeerServlet;
import cauril.webhooks.bench.peer.PlainJpaPeer;
import cauril.webhooks.bench.peer.ServerResources;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.signature.Verifier;
import com.github.kagkarlsson.scheduler.Scheduler;
import com.google.gson.Gson;
import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.util.List;
import org.jobrunr.configuration.JobRunr;
import org.objectweb.asm.ClassReader;
import org.slf4j.Logger;

/// The webhook receiver implementations that the benchmark compares.
enum Receiver {
    /// The library jar of the current build.
    LIBRARY("cauril-webhooks"),
    BATCHED("cauril-webhooks, batchSize = " + BatchedObserver.BATCH_SIZE),
    /// Its results count jobs, of which each event has three.
    THREE_GROUPS("cauril-webhooks, three batched groups, in jobs"),
    FIVE_GROUPS("cauril-webhooks, five groups, in jobs"),
    NON_TRANSACTIONAL("cauril-webhooks, 50 ms without a transaction"),
    /// The library jar in `--reference-jar`.
    REFERENCE("cauril-webhooks, reference jar"),
    DB_SCHEDULER("db-scheduler"),
    JPA("Plain JPA"),
    JPA_BATCHED("Plain JPA, hand-written batches"),
    JOBRUNR("JobRunr"),
    NO_INBOX("No inbox (upper bound)");

    final String label;

    Receiver(String label) {
        this.label = label;
    }

    boolean isCurrentLibrary() {
        return !isDurablePeer() && this != NO_INBOX && this != REFERENCE;
    }

    boolean isDurablePeer() {
        return isUnbatchedPeer() || this == JPA_BATCHED;
    }

    boolean isUnbatchedPeer() {
        return this == DB_SCHEDULER || this == JPA || this == JOBRUNR;
    }

    int getJobsPerEvent() {
        return switch (this) {
            case THREE_GROUPS -> 3;
            case FIVE_GROUPS -> 5;
            default -> 1;
        };
    }

    /// JobRunr and several groups receive a fraction of `eventCount`, so that all runs have a similar duration.
    int scaleEventCount(int eventCount) {
        return eventCount / (this == JOBRUNR ? 5 : getJobsPerEvent());
    }

    List<String> getSchemaStatements() {
        return switch (this) {
            case LIBRARY, BATCHED, THREE_GROUPS, FIVE_GROUPS, NON_TRANSACTIONAL, REFERENCE, NO_INBOX ->
                List.of(Shipment.CREATE_TABLE_SQL);
            case DB_SCHEDULER ->
                List.of(
                        Shipment.CREATE_TABLE_SQL,
                        IdempotentProcessor.CREATE_TABLE_SQL,
                        DbSchedulerPeer.CREATE_TABLE_SQL);
            case JPA, JPA_BATCHED -> List.of(Shipment.CREATE_TABLE_SQL, InboxRow.CREATE_TABLE_SQL);
            case JOBRUNR -> List.of(Shipment.CREATE_TABLE_SQL, IdempotentProcessor.CREATE_TABLE_SQL);
        };
    }

    WarBuilder addToWar(WarBuilder war, BenchmarkOptions options) {
        return switch (this) {
            case LIBRARY -> addHandler(war).addClasses(PlainObserver.class);
            case BATCHED -> addHandler(war).addClasses(BatchedObserver.class);
            case THREE_GROUPS -> addHandler(war).addClasses(BatchedObserver.class, SecondaryObservers.class);
            case FIVE_GROUPS ->
                THREE_GROUPS.addToWar(war, options).addClasses(DependentObservers.class, InboxServlet.class);
            case NON_TRANSACTIONAL -> war.addClasses(MailObserver.class).withSetting("groups.mail.workers", "200");
            case REFERENCE ->
                LIBRARY.addToWar(war, options)
                        .withoutLibrary()
                        .addFile("WEB-INF/lib/cauril-webhooks.jar", options.referenceJar.toFile());
            case DB_SCHEDULER ->
                addJobLibrarySupport(war).addClasses(DbSchedulerPeer.class).addJarsOf(Scheduler.class);
            case JPA, JPA_BATCHED ->
                addPeerEndpoint(war).addClasses(PlainJpaPeer.class).addEntities(InboxRow.class);
            case JOBRUNR ->
                addJobLibrarySupport(war)
                        .addClasses(JobRunrPeer.class)
                        .addJarsOf(JobRunr.class, ClassReader.class, Gson.class);
            case NO_INBOX -> addPeerEndpoint(war).addClasses(NoInboxPeer.class);
        };
    }

    private static WarBuilder addHandler(WarBuilder war) {
        return war.addClasses(PaymentHandler.class, ObserverMode.class, ObserverModeServlet.class);
    }

    private static WarBuilder addJobLibrarySupport(WarBuilder war) {
        return addPeerEndpoint(war)
                .addClasses(IdempotentProcessor.class)
                .addJarsOf(HikariDataSource.class, Logger.class);
    }

    private static WarBuilder addPeerEndpoint(WarBuilder war) {
        // Adds the class files one by one, because on the class path the signature package also contains its tests.
        String signatureDirectory = "classes/" + Verifier.class.getPackageName().replace('.', '/');
        for (File file : new File("target", signatureDirectory).listFiles()) {
            war.addFile("WEB-INF/" + signatureDirectory + "/" + file.getName(), file);
        }
        return war.withoutLibrary()
                .addClasses(Peer.class, PeerServlet.class, EventEnvelope.class, ServerResources.class);
    }
}
