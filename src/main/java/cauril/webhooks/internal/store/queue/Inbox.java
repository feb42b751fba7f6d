package cauril.webhooks.internal.store.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.Route;
import cauril.webhooks.internal.routing.RoutingTable;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.dialect.EventInsert;
import cauril.webhooks.internal.store.dialect.QueueDialect;
import cauril.webhooks.internal.store.dialect.QueueDialect.InsertedEvent;
import cauril.webhooks.internal.store.dialect.StoredEvent;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.model.RoutedEvent;
import cauril.webhooks.internal.store.registry.GroupStore;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Stores batches of events, each batch in one commit and each event id only once per account. One thread uses an
/// instance.
public final class Inbox {
    /// The result for one incoming event. Every value except [#UNCONFIRMED] means that its id is committed.
    public enum InsertResult {
        NEW,
        /// The id is stored with the same body, or imported.
        DUPLICATE,
        /// A duplicate id with a different body.
        CONFLICT,
        /// The event was not inserted, and no row with its id could be read. It must not be acknowledged.
        UNCONFIRMED
    }

    private static final Comparator<NewJob> BY_SORT_KEY =
            Comparator.comparing(job -> job.event().getSortKey(), Comparator.nullsLast(Comparator.naturalOrder()));

    private static final String INTEGRITY_VIOLATION_CLASS = "23";

    /// Random data of this size does not fit in an existing database page, so its insert fails on a full disk.
    private static final int PROBE_DATA_BYTES = 16 << 10;

    private final RateLimitedLogger logger = new RateLimitedLogger(Inbox.class);
    private final NodeIdentity identity;
    private final LocalDispatch localDispatch;

    /// Null before the first insert. Each insert verifies its generation.
    private @Nullable RoutingTable routingTable;

    public Inbox(NodeIdentity identity, LocalDispatch localDispatch) {
        this.identity = identity;
        this.localDispatch = localDispatch;
    }

    /// Throws `ConfigurationException` if the database cannot store a body of `maxBodyBytes`.
    public static void verifyBodyLimit(SqlSession session, int maxBodyBytes) throws SQLException {
        session.getDialect().verifyBodyLimit(session, maxBodyBytes);
    }

    /// Inserts a synthetic event and its job with the statements of [#storeEvents], and rolls them back.
    ///
    /// @throws SQLException if the database rejects the insert
    public void probeInsert(SqlSession session) throws SQLException {
        byte[] randomData = new byte[PROBE_DATA_BYTES];
        ThreadLocalRandom.current().nextBytes(randomData);
        byte[] json = ("{\"id\":\"probe_" + UUID.randomUUID() + "\",\"type\":\"probe\"}").getBytes(UTF_8);
        IncomingEvent event =
                new IncomingEvent(new EventBody(json).parseEnvelope(), randomData, false, Account.DEFAULT_NAME, null);
        session.runAndRollBack(_ -> {
            int generation = GroupStore.readRoutingTable(session).getGeneration();
            RoutedEvent routedEvent =
                    RoutedEvent.of(event, List.of(new Route(Group.DEFAULT_ID, Group.NO_ID, false)), generation);
            QueueDialect.of(session)
                    .insertEventsAndJobs(
                            session,
                            new EventInsert(
                                    List.of(routedEvent),
                                    generation,
                                    Set.of(),
                                    identity.getId(),
                                    identity.generateToken()));
        });
    }

    /// Commits `events` with one job for each group that observes them, passes the new jobs to the [LocalDispatch],
    /// and returns one result per event, in the same order.
    public List<InsertResult> storeEvents(SqlSession session, List<IncomingEvent> events) throws SQLException {
        // Sorted by key, so that two nodes that insert the same ids cannot deadlock.
        Map<String, IncomingEvent> eventsByKey = new TreeMap<>();
        events.forEach(event -> eventsByKey.putIfAbsent(event.getKey(), event));
        List<IncomingEvent> distinctEvents = List.copyOf(eventsByKey.values());

        RoutingTable table = routingTable == null ? reloadRoutingTable(session) : routingTable;
        Set<String> newKeys = new HashSet<>(insertAndDispatch(session, distinctEvents, table));
        Map<String, StoredEvent> storedEvents =
                newKeys.size() == events.size() ? Map.of() : findStoredEvents(session, distinctEvents);
        if (newKeys.isEmpty()
                && !storedEvents.keySet().containsAll(eventsByKey.keySet())
                && reloadRoutingTable(session).getGeneration() != table.getGeneration()) {
            // Nothing was inserted, because the registry has changed.
            return storeEvents(session, events);
        }
        List<InsertResult> results = new ArrayList<>();
        for (IncomingEvent event : events) {
            results.add(
                    newKeys.remove(event.getKey())
                            ? InsertResult.NEW
                            : handleDuplicate(session, event, storedEvents.get(event.getKey())));
        }
        return results;
    }

    private RoutingTable reloadRoutingTable(SqlSession session) throws SQLException {
        routingTable = session.callInTransaction(GroupStore::readRoutingTable);
        return routingTable;
    }

    /// Returns the keys of the `events` that were new.
    private Set<String> insertAndDispatch(SqlSession session, List<IncomingEvent> events, RoutingTable table)
            throws SQLException {
        List<RoutedEvent> routedEvents = events.stream()
                .map(event -> RoutedEvent.of(event, table.getRoutes(event.getTypeCode()), table.getGeneration()))
                .toList();
        EventInsert insert = new EventInsert(
                routedEvents,
                table.getGeneration(),
                selectClaimableJobs(routedEvents),
                identity.getId(),
                identity.generateToken());

        Map<String, InsertedEvent> insertedEvents;
        try {
            insertedEvents = QueueDialect.of(session).insertEventsAndJobs(session, insert);
        } catch (SQLException | RuntimeException | Error e) {
            localDispatch.onCommitOutcomeUnknown();
            throw e;
        }

        List<ClaimedJob> claimedJobs = new ArrayList<>();
        List<NewJob> unclaimedJobs = new ArrayList<>();
        for (RoutedEvent event : routedEvents) {
            InsertedEvent row = insertedEvents.get(event.event().getKey());
            if (row == null) {
                continue;
            }
            for (NewJob job : event.jobs()) {
                if (row.claimedJobs().contains(job)) {
                    claimedJobs.add(event.toClaimedJob(job, row.seq(), insert.token()));
                } else if (job.isDue()) {
                    unclaimedJobs.add(job);
                }
            }
        }
        localDispatch.onEventsStored(claimedJobs, unclaimedJobs);
        return insertedEvents.keySet();
    }

    /// Offers the oldest due job of each object key to the [LocalDispatch].
    private Set<NewJob> selectClaimableJobs(List<RoutedEvent> events) {
        Map<Long, NewJob> oldestByObjectKey = events.stream()
                .flatMap(event -> event.jobs().stream())
                .filter(NewJob::isDue)
                .collect(toMap(
                        NewJob::getObjectKey,
                        Function.identity(),
                        BinaryOperator.minBy(BY_SORT_KEY),
                        LinkedHashMap::new));
        return Set.copyOf(localDispatch.selectClaimable(List.copyOf(oldestByObjectKey.values())));
    }

    /// Returns no rows if the query fails. The batch is already committed: if it were stored again after an
    /// exception, its new events would be reported as duplicates.
    private Map<String, StoredEvent> findStoredEvents(SqlSession session, List<IncomingEvent> events) {
        try {
            return StoredEvent.findByIds(session, events);
        } catch (SQLException e) {
            logger.warn("lookup", () -> "Could not look up duplicates: " + Database.describeFailure(e));
            return Map.of();
        }
    }

    /// Records a conflict if the body of `duplicate` differs from the body of `original`.
    ///
    /// @param original null if the lookup failed, or if MariaDB's `INSERT IGNORE` dropped the row
    private InsertResult handleDuplicate(SqlSession session, IncomingEvent duplicate, @Nullable StoredEvent original) {
        if (original == null) {
            logger.warn("unconfirmed", () -> "An event was neither inserted nor found, so Cauril will retry it.");
            return InsertResult.UNCONFIRMED;
        }
        if (original.isImported() || duplicate.getBodyDigest() == original.bodyDigest()) {
            return InsertResult.DUPLICATE;
        }
        try {
            recordConflict(session, original.seq(), duplicate.getBodyDigest());
        } catch (SQLException e) {
            // The batch is already committed. If it were stored again, its new events would be reported as duplicates.
            logger.warn(() -> "Could not record a duplicate with a different body for the event with seq="
                    + original.seq() + ": " + Database.describeFailure(e));
        }
        return InsertResult.CONFLICT;
    }

    private static void recordConflict(SqlSession session, long seq, long bodyDigest) throws SQLException {
        if (incrementConflictCount(session, seq, bodyDigest)) {
            return;
        }
        try {
            session.executeWithSessionSettings(
                    "INSERT INTO cauril_conflict (seq, digest, copies, last_seen) VALUES (?, ?, 1, {now})",
                    seq,
                    bodyDigest);
        } catch (SQLException e) {
            // Another node may have inserted the row since the update.
            boolean isDuplicateKey = e.getSQLState() != null && e.getSQLState().startsWith(INTEGRITY_VIOLATION_CLASS);
            if (!isDuplicateKey || !incrementConflictCount(session, seq, bodyDigest)) {
                throw e;
            }
        }
    }

    /// Returns false if the conflict has no row yet.
    private static boolean incrementConflictCount(SqlSession session, long seq, long bodyDigest) throws SQLException {
        String sql = "UPDATE cauril_conflict SET copies = copies + 1, last_seen = {now} WHERE seq = ? AND digest = ?";
        return session.executeWithSessionSettings(sql, seq, bodyDigest) > 0;
    }
}
