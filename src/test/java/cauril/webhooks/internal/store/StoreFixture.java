package cauril.webhooks.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.AttemptGuard;
import cauril.webhooks.internal.store.queue.Inbox;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.store.queue.LocalDispatch;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/// One node's store components on a real database. A plain JDBC transaction replaces the server's JTA transaction.
public final class StoreFixture implements LocalDispatch, AutoCloseable {
    public final NodeIdentity identity = new NodeIdentity("test");
    public final JobQueue jobQueue = new JobQueue(identity);
    public final NodeRegistry nodeRegistry = new NodeRegistry(identity);

    /// The jobs that were claimed by their insert.
    public final List<ClaimedJob> dispatchedJobs = new ArrayList<>();

    /// If false, an insert claims no job.
    public boolean hasCapacity = true;

    public final Database database;
    private final Inbox inbox = new Inbox(identity, this);
    private final DataSource driverDataSource;
    private final DedicatedConnection dedicatedConnection;
    private final List<Attempt> attempts = new ArrayList<>();

    /// While this is not null, the data source of `database` returns handles to it, as a pool does in a JTA
    /// transaction.
    public Connection enlistedConnection;

    public StoreFixture(TestDatabase testDatabase) {
        driverDataSource = testDatabase.createDataSource();
        database = new Database((DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DataSource.class},
                (_, _, _) -> enlistedConnection == null
                        ? driverDataSource.getConnection()
                        : createHandle(enlistedConnection)));
        Unchecked.run(() -> database.initialize(SchemaPolicy.MIGRATE));
        dedicatedConnection = new DedicatedConnection(database);
    }

    public static IncomingEvent createIncomingEvent(String json) {
        return createIncomingEvent(json.getBytes(UTF_8));
    }

    private static IncomingEvent createIncomingEvent(byte[] body) {
        return new IncomingEvent(new EventBody(body).parseEnvelope(), body, false, Account.DEFAULT_NAME, null);
    }

    /// Creates a `payment.created` event. Equal arguments give equal bodies.
    public static IncomingEvent createPaymentEvent(String eventId, String objectId, long createdEpochSecond) {
        return createEvent("payment.created", eventId, objectId, createdEpochSecond);
    }

    public static IncomingEvent createEvent(String type, String eventId, String objectId, long createdEpochSecond) {
        return createIncomingEvent(TestEvents.createEvent(type)
                .id(eventId)
                .objectId(objectId)
                .createdAt(Instant.ofEpochSecond(createdEpochSecond))
                .body());
    }

    public <T> T callWithSession(SqlFunction<T> action) {
        return Unchecked.get(() -> dedicatedConnection.callWithSession(action));
    }

    public void runWithSession(SqlConsumer action) {
        callWithSession(action.toFunction());
    }

    public List<Inbox.InsertResult> storeEvents(IncomingEvent... events) {
        return callWithSession(session -> inbox.storeEvents(session, List.of(events)));
    }

    /// Stores `event`, whose object must have no due job, and returns the job that the insert claimed.
    public ClaimedJob storeAndClaim(IncomingEvent event) {
        dispatchedJobs.clear();
        storeEvents(event);
        return dispatchedJobs.getFirst();
    }

    /// Claims from the backlog for the object of `event`.
    public List<ClaimedJob> claimJobs(IncomingEvent event) {
        return claimJobs(event, Group.DEFAULT_ID);
    }

    public List<ClaimedJob> claimJobs(IncomingEvent event, int groupId) {
        List<Long> objectKeys = List.of(Group.convertObjectKey(event.getObjectKey(), groupId));
        return callWithSession(session -> jobQueue.claimJobs(session, objectKeys, getJobTypes(groupId)));
    }

    public static Set<JobType> getJobTypes(int groupId) {
        return IntStream.range(0, TypeCodes.COUNT)
                .mapToObj(code -> new JobType(groupId, code))
                .collect(Collectors.toSet());
    }

    public JobQueue.ReleaseResult releaseClaim(ClaimRelease release) {
        return callWithSession(session -> jobQueue.releaseClaims(session, List.of(release)));
    }

    public void terminateSession(ClaimedJob job) {
        runWithSession(session -> jobQueue.terminateSession(session, job.getClaimHandle()));
    }

    public NodeRegistry.PollResult pollClusterState() {
        return callWithSession(nodeRegistry::pollClusterState);
    }

    public Attempt beginAttempt(ClaimedJob... jobs) throws SQLException {
        Attempt attempt = new Attempt(List.of(jobs));
        attempts.add(attempt);
        return attempt;
    }

    public void completeJob(ClaimedJob job) throws SQLException {
        beginAttempt(job).commit();
    }

    @Override
    public List<NewJob> selectClaimable(List<NewJob> candidates) {
        return hasCapacity ? candidates : List.of();
    }

    @Override
    public void onEventsStored(List<ClaimedJob> claimedJobs, List<NewJob> unclaimedJobs) {
        dispatchedJobs.addAll(claimedJobs);
    }

    @Override
    public void onCommitOutcomeUnknown() {}

    @Override
    public void close() throws SQLException {
        for (Attempt attempt : attempts) {
            attempt.rollback();
        }
        dedicatedConnection.close();
    }

    /// Creates a proxy whose `close` leaves `connection` open, like a pool's handle.
    private static Connection createHandle(Connection connection) {
        return (Connection) Proxy.newProxyInstance(
                StoreFixture.class.getClassLoader(), new Class<?>[] {Connection.class}, (_, method, arguments) -> {
                    try {
                        return method.getName().equals("close") ? null : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    /// The transaction of one attempt. It is already rolled back unless one of `lockResults` is
    /// [LockResult#ACQUIRED].
    public final class Attempt {
        private static final int VALIDATION_TIMEOUT_SECONDS = 2;

        public final Connection connection = driverDataSource.getConnection();
        public final AttemptGuard guard;
        public final List<LockResult> lockResults;

        /// The result for the first job.
        public final LockResult lockResult;

        private final List<ClaimedJob> jobs;

        private Attempt(List<ClaimedJob> jobs) throws SQLException {
            this.jobs = jobs;
            connection.setAutoCommit(false);
            guard = new AttemptGuard(database, jobs);
            try {
                lockResults = callInTransaction(_ -> guard.acquireLocks());
            } catch (SQLException e) {
                rollback();
                throw e;
            }
            lockResult = lockResults.getFirst();
            if (!lockResults.contains(LockResult.ACQUIRED)) {
                rollback();
            }
        }

        public <T> T callInTransaction(SqlFunction<T> action) throws SQLException {
            enlistedConnection = connection;
            try {
                return database.callInJtaTransaction(action);
            } finally {
                enlistedConnection = null;
            }
        }

        public boolean isStale(IncomingEvent event) throws SQLException {
            ClaimedJob job = jobs.stream()
                    .filter(candidate ->
                            candidate.getEventId().equals(event.getEnvelope().id()))
                    .findFirst()
                    .orElseThrow();
            return callInTransaction(_ -> guard.isStale(job, event.getEnvelope()));
        }

        public void verifyBeforeCommit() throws SQLException {
            SqlConsumer verification = _ -> guard.verifyBeforeCommit();
            callInTransaction(verification.toFunction());
        }

        /// Verifies and commits the transaction, and closes the connection. If that fails, the connection stays
        /// open.
        public void commit() throws SQLException {
            verifyBeforeCommit();
            connection.commit();
            guard.close();
            connection.close();
        }

        /// Rolls back the transaction and closes the connection. Has no effect if the connection is closed.
        public void rollback() throws SQLException {
            try (connection;
                    guard) {
                if (connection.isValid(VALIDATION_TIMEOUT_SECONDS)) {
                    connection.rollback();
                }
            }
        }
    }
}
