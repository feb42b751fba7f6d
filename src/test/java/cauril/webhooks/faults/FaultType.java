package cauril.webhooks.faults;

import cauril.webhooks.fixture.DatabaseType;
import java.time.Duration;
import java.util.random.RandomGenerator;

/// The faults of the soak test, each with its range of durations.
enum FaultType {
    NODE_KILLED(0, 0),
    /// Each node in turn deploys the next [SoakVersion].
    ROLLING_DEPLOYMENT(0, 0),
    NODE_SUSPENDED_BRIEFLY(500, 4000),
    /// Longer than the heartbeat timeout, so the other node recovers the claims.
    NODE_SUSPENDED_PAST_TIMEOUT(12_000, 15_000),
    /// A node is killed, and the library starts again while the database is stopped.
    NODE_STARTED_DURING_OUTAGE(0, 0),
    DATABASE_RESTARTED(0, 1000),
    DATABASE_KILLED(0, 1000),
    DATABASE_SUSPENDED(1000, 6000),
    /// For one node only, and longer than the heartbeat timeout.
    DATABASE_UNREACHABLE(12_000, 14_000),
    INSERTS_REJECTED(1000, 4000),
    SESSIONS_TERMINATED(0, 0),
    /// The database terminates every session that waits between two statements of a transaction.
    IDLE_TRANSACTIONS_TERMINATED(1000, 4000),
    STATEMENTS_DELAYED(1000, 4000),
    CONNECTIONS_CLOSED(0, 0),
    /// The affected connections never recover. The duration only delays the next fault of the same node.
    CONNECTIONS_BLACKHOLED(12_000, 15_000),
    RESPONSE_DROPPED(0, 0),
    PGBOUNCER_KILLED(0, 1000);

    private final int minMillis;
    private final int maxMillis;

    FaultType(int minMillis, int maxMillis) {
        this.minMillis = minMillis;
        this.maxMillis = maxMillis;
    }

    boolean isSupportedBy(DatabaseType databaseType) {
        return switch (databaseType) {
            // The database runs inside the only node.
            case HSQLDB -> this == NODE_KILLED || this == ROLLING_DEPLOYMENT;
            case POSTGRESQL -> true;
            // PgBouncer is only for PostgreSQL. The idle timeouts of MariaDB and MySQL are at least 1 s, which no
            // attempt of the soak test reaches.
            default -> this != PGBOUNCER_KILLED && this != IDLE_TRANSACTIONS_TERMINATED;
        };
    }

    /// Returns a random duration in the range, scaled like the nodes' timeouts.
    Duration chooseDuration(RandomGenerator random) {
        return ScaledTimeouts.scaleDuration(Duration.ofMillis(random.nextInt(minMillis, maxMillis + 1)));
    }
}
