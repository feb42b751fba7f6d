package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.time.TimeSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Reads the due jobs of one job type in the order of their due times, with keyset pagination.
///
/// The cursor advances past jobs that cannot run yet. So many jobs of one busy object neither hide other objects nor
/// are read again for each claim.
final class DueJobScanner {
    private static final int PAGE_SIZE = 512;
    private static final int MAX_POLLS_PER_SCAN = 5;
    private static final int MAX_SCHEDULED_SCANS = 1024;
    private static final long TIME_SLOT_NANOS = Duration.ofMillis(50).toNanos();

    private final SchedulerStore store;
    private final JobType jobType;
    private final TimeSource timeSource;
    private final long originNanos;

    /// The indexes of the time slots, counted from `originNanos`, in which a retry becomes due.
    private final NavigableSet<Long> scheduledSlots = new TreeSet<>();

    /// Null while no scan is in progress.
    private volatile @Nullable DueCursor cursor;

    private DueCursor lastPosition = DueCursor.startingAt(0);
    private int pollCount;
    private boolean lastPageFull;

    DueJobScanner(SchedulerStore store, JobType jobType, TimeSource timeSource) {
        this.store = store;
        this.jobType = jobType;
        this.timeSource = timeSource;
        this.originNanos = timeSource.getNanos();
    }

    /// Starts a scan at `firstDueCursor`, which is null if no job is due. A scan in progress restarts only after
    /// [#MAX_POLLS_PER_SCAN] polls, to find the jobs that it had to skip.
    void onPoll(@Nullable DueCursor firstDueCursor) {
        if (firstDueCursor == null || cursor == null || ++pollCount >= MAX_POLLS_PER_SCAN) {
            cursor = firstDueCursor;
            pollCount = 0;
        }
    }

    /// Schedules a scan for a retry that is due after `delay`, which may be much earlier than the next poll.
    void scheduleScan(Duration delay) {
        scheduledSlots.add(getSlotIndex(delay) + 1);
        if (scheduledSlots.size() > MAX_SCHEDULED_SCANS) {
            scheduledSlots.removeLast();
        }
    }

    void startScheduledScan() {
        if (scheduledSlots.isEmpty()) {
            return;
        }
        NavigableSet<Long> dueSlots = scheduledSlots.headSet(getSlotIndex(Duration.ZERO), true);
        if (!dueSlots.isEmpty() && cursor == null) {
            cursor = lastPosition;
        }
        dueSlots.clear();
    }

    /// May be called from any thread.
    boolean hasNextPage() {
        return cursor != null;
    }

    /// Returns whether more than one page of jobs is due.
    boolean hasLongBacklog() {
        return lastPageFull && hasNextPage();
    }

    /// Returns the object keys of the next page of due jobs.
    List<Long> readNextPage() throws SQLException {
        DueCursor after = cursor;
        if (after == null) {
            return List.of();
        }
        List<DueCursor> page = store.findDueJobs(jobType, after, PAGE_SIZE);
        lastPosition = page.isEmpty() ? after : page.getLast();
        lastPageFull = page.size() == PAGE_SIZE;
        cursor = lastPageFull ? lastPosition : null;
        return page.stream().map(DueCursor::objectKey).toList();
    }

    private long getSlotIndex(Duration delay) {
        return (timeSource.getNanos() - originNanos + delay.toNanos()) / TIME_SLOT_NANOS;
    }
}
