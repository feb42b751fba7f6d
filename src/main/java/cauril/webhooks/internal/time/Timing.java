package cauril.webhooks.internal.time;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// The fixed timeouts and intervals of the protocol. They depend on each other: for example, [#HEARTBEAT_TIMEOUT] must
/// span several heartbeats.
///
/// The system property [#SCALE_PROPERTY] multiplies all of them by one factor, so that tests with real servers run
/// faster. It is not a supported setting, and all nodes of a database must have the same value. Durations that the
/// user configures are not scaled.
public final class Timing {
    public static final String SCALE_PROPERTY = "cauril.webhooks.internal.time-scale";

    private static final double SCALE_FACTOR = parseScaleFactor(System.getProperty(SCALE_PROPERTY));

    /// The maximum time from the end of a request body to its commit. It leaves time to send the 503 within 5 s.
    public static final Duration COMMIT_TIMEOUT = scale(Duration.ofMillis(4500));

    /// The interval at which request body reads are checked. Their timeouts are multiples of it.
    public static final Duration READ_CHECK_INTERVAL = scale(Duration.ofMillis(500));

    /// The maximum time that a large request body waits for memory.
    public static final Duration BODY_MEMORY_TIMEOUT = scale(Duration.ofSeconds(3));

    /// The interval at which the scheduler polls for due jobs, paused types and expired nodes.
    public static final Duration POLL_INTERVAL = scale(Duration.ofSeconds(1));

    public static final Duration HEARTBEAT_INTERVAL = scale(Duration.ofSeconds(3));

    /// If a node sends no heartbeat for this long, its claims are released. Also the grace period after an outage.
    public static final Duration HEARTBEAT_TIMEOUT = scale(Duration.ofSeconds(10));

    /// If no poll succeeds for this long, the node reports the database as unreachable.
    public static final Duration REACHABILITY_TIMEOUT = scale(Duration.ofSeconds(5));

    /// The network timeout of the dedicated connections, and of the first statement of an attempt.
    public static final Duration NETWORK_TIMEOUT = scale(Duration.ofSeconds(10));

    /// The scheduler's delay after a database error.
    public static final Duration ERROR_BACKOFF = scale(Duration.ofMillis(500));

    /// A claim that has waited this long for a worker is released, so that another node can claim the job.
    public static final Duration PREFETCH_TIMEOUT = scale(Duration.ofSeconds(3));

    /// The interval of the search for claims that no heartbeat accounts for. With the default scale, the claims of
    /// a node that crashed before its first heartbeat are released within 30 s.
    public static final Duration CLAIM_AUDIT_INTERVAL = scale(Duration.ofSeconds(15));

    /// How long after the loss of its connection a commit with an unknown outcome may still take effect.
    public static final Duration UNKNOWN_COMMIT_WINDOW = scale(Duration.ofSeconds(10));

    /// The delay before a release is retried that found its row locked.
    public static final Duration LOCKED_RELEASE_DELAY = scale(Duration.ofMillis(500));

    /// The retry delay after an interrupted attempt grows by this much for each earlier interrupted or lost
    /// attempt.
    public static final Duration INTERRUPTED_RETRY_STEP = scale(Duration.ofSeconds(1));

    /// A warning is logged if the managed executor has not started a worker task after this long.
    public static final Duration WORKER_START_TIMEOUT = scale(Duration.ofSeconds(5));

    /// How long the concurrency limit stays reduced after observers exhausted the connection pool.
    public static final Duration CONCURRENCY_REDUCTION_PERIOD = scale(Duration.ofMinutes(5));

    /// A job type that has had no worker for this long may exceed the concurrency limits. It must be shorter than
    /// [#PREFETCH_TIMEOUT].
    public static final Duration STARVATION_TIMEOUT = scale(Duration.ofSeconds(2));

    /// How long the connection pool is assumed to have spare connections after a probe found them.
    public static final Duration SPARE_CONNECTIONS_VALIDITY = scale(Duration.ofMinutes(1));

    /// The maximum delay after a probe that found no spare connections.
    public static final Duration MAX_PROBE_BACKOFF = scale(Duration.ofSeconds(30));

    /// Due jobs that no live node could run for this long are unscheduled. It spans the restart of a node.
    public static final Duration UNRUNNABLE_GRACE_PERIOD = scale(Duration.ofSeconds(30));

    /// How long a stopping node waits for running attempts before it rolls them back.
    public static final Duration SHUTDOWN_TIMEOUT = scale(Duration.ofSeconds(10));

    /// The delay between attempts to initialize the database.
    public static final Duration INITIALIZATION_RETRY_DELAY = scale(Duration.ofSeconds(1));

    /// A rate-limited logger writes at most one line per key in this interval.
    public static final Duration LOG_INTERVAL = scale(Duration.ofSeconds(30));

    private Timing() {}

    /// Multiplies `duration` by the scale factor. For a private duration that must stay proportional to those
    /// above.
    public static Duration scale(Duration duration) {
        return Duration.ofNanos(Math.round(duration.toNanos() * SCALE_FACTOR));
    }

    static double parseScaleFactor(@Nullable String value) {
        double factor = value == null ? 1 : Double.parseDouble(value);
        if (!Double.isFinite(factor) || factor <= 0) {
            throw new IllegalArgumentException(SCALE_PROPERTY + " is " + value + ", expected a positive number.");
        }
        return factor;
    }
}
