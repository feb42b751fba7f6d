package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.queue.JobSchedule;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.text.LogSanitizer;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;
import cauril.webhooks.internal.worker.JobSource;
import cauril.webhooks.internal.worker.ReadyQueues;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Claims the due jobs that were not claimed by the statement that stored their event.
///
/// Each job type has its own scan and its own claim limits, so the backlog of one type delays no other type.
public final class BacklogClaimer {
    private static final Duration NEWEST_SCAN_INTERVAL = Duration.ofMillis(200);
    private static final int NEWEST_SCAN_ROW_COUNT = 512;

    private final RateLimitedLogger log = new RateLimitedLogger(BacklogClaimer.class);
    private final SchedulerStore store;
    private final DueJobScanners scanners;
    private final ClaimTracker claimTracker;
    private final LocalGroups localGroups;
    private final ReadyQueues queues;
    private final AttemptResultWriter resultWriter;
    private final Function<String, Mode> modeByAccount;
    private final TimeSource timeSource;
    private long lastNewestScanNanos;

    public BacklogClaimer(
            SchedulerStore store,
            DueJobScanners scanners,
            ClaimTracker claimTracker,
            LocalGroups localGroups,
            ReadyQueues queues,
            AttemptResultWriter resultWriter,
            Function<String, Mode> modeByAccount,
            TimeSource timeSource) {
        this.store = store;
        this.scanners = scanners;
        this.claimTracker = claimTracker;
        this.localGroups = localGroups;
        this.queues = queues;
        this.resultWriter = resultWriter;
        this.modeByAccount = modeByAccount;
        this.timeSource = timeSource;
        this.lastNewestScanNanos = timeSource.getNanos();
    }

    /// Returns whether a job of `jobType` may be due and the workers have capacity for it. May be called from any
    /// thread.
    boolean canClaim(JobType jobType) {
        return localGroups.getClaimableTypes().contains(jobType)
                && (getClaimLimit(jobType, JobSource.INCOMING) > 0 || getClaimLimit(jobType, JobSource.BACKLOG) > 0);
    }

    boolean canClaimAnyType() {
        return localGroups.getClaimableTypes().stream().anyMatch(this::canClaim);
    }

    /// Claims jobs of all types in one statement, and returns those that may run. The others are passed to the
    /// result writer.
    Map<JobSource, List<ClaimedJob>> claimJobs() throws SQLException {
        Set<JobType> claimableTypes = localGroups.getClaimableTypes();
        scanners.startScheduledScans();
        scanNewestJobsIfDue(claimableTypes);
        Map<Long, JobSource> sourcesByKey = new LinkedHashMap<>();
        for (JobType jobType : claimableTypes) {
            for (JobSource source : JobSource.values()) {
                takeCandidateKeys(jobType, source).forEach(key -> sourcesByKey.putIfAbsent(key, source));
            }
        }
        if (sourcesByKey.isEmpty()) {
            return Map.of();
        }
        Map<JobSource, List<ClaimedJob>> jobsBySource = new EnumMap<>(JobSource.class);
        for (ClaimedJob job : store.claimJobs(List.copyOf(sourcesByKey.keySet()), getTypesWithCapacity())) {
            if (!releaseIfNotRunnable(job)) {
                JobSource source = sourcesByKey.get(job.getClaimHandle().objectKey());
                jobsBySource.computeIfAbsent(source, _ -> new ArrayList<>()).add(job);
            }
        }
        return Collections.unmodifiableMap(jobsBySource);
    }

    /// The head job of an object may have another type than the job for which the object is a candidate. It is
    /// claimed if it has one of these types.
    Set<JobType> getTypesWithCapacity() {
        return localGroups.getClaimableTypes().stream()
                .filter(queues::hasCapacity)
                .collect(Collectors.toSet());
    }

    /// Returns whether `job` was passed to the result writer, because it is paused or of the other mode.
    boolean releaseIfNotRunnable(ClaimedJob job) {
        Mode mode = modeByAccount.apply(job.getAccount());
        if (!mode.matchesLivemode(job.isLivemode())) {
            log.warn(() -> "Skipped " + LogSanitizer.sanitize(job.getEventId()) + ": livemode is " + job.isLivemode()
                    + ", and cauril.webhook.mode is now " + mode.toExternalName() + ".");
            resultWriter.addRelease(PendingRelease.of(job.getClaimHandle(), NotStarted.SKIPPED));
            return true;
        }
        if (localGroups.isPaused(job.getJobType(), job.getEventType())) {
            resultWriter.addRelease(PendingRelease.ofPaused(job));
            return true;
        }
        return false;
    }

    /// Returns 0 if there is nothing to claim.
    private int getClaimLimit(JobType jobType, JobSource source) {
        boolean mayHaveJobs = (source == JobSource.BACKLOG && scanners.hasNextPage(jobType))
                || claimTracker.hasCandidates(jobType, source);
        return mayHaveJobs ? queues.getClaimLimit(jobType, source) : 0;
    }

    private List<Long> takeCandidateKeys(JobType jobType, JobSource source) throws SQLException {
        int claimLimit = getClaimLimit(jobType, source);
        if (claimLimit == 0) {
            return List.of();
        }
        if (source == JobSource.BACKLOG && claimTracker.needsScan(jobType, claimLimit)) {
            claimTracker.addScannedKeys(jobType, scanners.readNextPage(jobType));
        }
        return claimTracker.takeCandidateKeys(jobType, source, claimLimit);
    }

    /// A scan reaches the new jobs of other nodes only after the whole backlog of their type, such as a backfill.
    private void scanNewestJobsIfDue(Set<JobType> claimableTypes) throws SQLException {
        if (!timeSource.hasElapsed(NEWEST_SCAN_INTERVAL, lastNewestScanNanos)) {
            return;
        }
        lastNewestScanNanos = timeSource.getNanos();
        if (claimableTypes.stream().anyMatch(scanners::hasLongBacklog)) {
            for (JobSchedule.DueJob job : store.findNewestDueJobs(NEWEST_SCAN_ROW_COUNT)) {
                if (scanners.hasLongBacklog(job.jobType())) {
                    claimTracker.addCandidate(job.jobType(), job.objectKey(), JobSource.INCOMING);
                }
            }
        }
    }
}
