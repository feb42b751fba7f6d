package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.time.TimeSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// One [DueJobScanner] for each job type. That class documents the methods.
public final class DueJobScanners {
    private final Map<JobType, DueJobScanner> scannersByType = new ConcurrentHashMap<>();
    private final SchedulerStore store;
    private final TimeSource timeSource;

    public DueJobScanners(SchedulerStore store, TimeSource timeSource) {
        this.store = store;
        this.timeSource = timeSource;
    }

    void onPoll(Map<JobType, DueCursor> firstDueCursors) {
        firstDueCursors.keySet().forEach(this::getScanner);
        scannersByType.forEach((jobType, scanner) -> scanner.onPoll(firstDueCursors.get(jobType)));
    }

    public void scheduleScan(JobType jobType, Duration delay) {
        getScanner(jobType).scheduleScan(delay);
    }

    void startScheduledScans() {
        scannersByType.values().forEach(DueJobScanner::startScheduledScan);
    }

    boolean hasNextPage(JobType jobType) {
        return getScanner(jobType).hasNextPage();
    }

    boolean hasLongBacklog(JobType jobType) {
        return getScanner(jobType).hasLongBacklog();
    }

    List<Long> readNextPage(JobType jobType) throws SQLException {
        return getScanner(jobType).readNextPage();
    }

    private DueJobScanner getScanner(JobType jobType) {
        return scannersByType.computeIfAbsent(jobType, _ -> new DueJobScanner(store, jobType, timeSource));
    }
}
