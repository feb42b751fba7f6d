package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.worker.JobSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Tracks the claims that this node holds, and the candidates of each job type: the object keys to claim next.
///
/// An object with a held claim becomes a candidate when that claim is removed, so its next job is claimed without a
/// poll. A dropped candidate only delays its job until the next scan.
public final class ClaimTracker {
    /// For one job type and source.
    private static final int MAX_CANDIDATE_COUNT = 2048;

    private static final class Candidates {
        private final SequencedSet<Long> incomingKeys = new LinkedHashSet<>();
        private final SequencedSet<Long> backlogKeys = new LinkedHashSet<>();

        /// The number of `backlogKeys` up to and including the last one that the scanner added.
        private int remainingScannedCount;

        SequencedSet<Long> getKeys(JobSource source) {
            return source == JobSource.INCOMING ? incomingKeys : backlogKeys;
        }
    }

    private final Set<ClaimHandle> claimHandles = new HashSet<>();
    private final Map<Long, Integer> claimCountByObjectKey = new HashMap<>();
    private final Map<JobType, Candidates> candidatesByType = new HashMap<>();

    /// The object keys that become candidates when their claim is removed.
    private final Map<Long, JobSource> deferredSourcesByKey = new HashMap<>();

    synchronized void addClaims(List<ClaimedJob> jobs) {
        for (ClaimedJob job : jobs) {
            claimHandles.add(job.getClaimHandle());
            claimCountByObjectKey.merge(job.getClaimHandle().objectKey(), 1, Integer::sum);
        }
    }

    /// @param nextJobSource if not null, the object becomes a candidate even if no further job of it was reported
    synchronized void removeClaim(ClaimHandle claimHandle, @Nullable JobSource nextJobSource) {
        long objectKey = claimHandle.objectKey();
        if (claimHandles.remove(claimHandle)) {
            claimCountByObjectKey.computeIfPresent(objectKey, (_, count) -> count == 1 ? null : count - 1);
        }
        JobSource deferredSource = deferredSourcesByKey.remove(objectKey);
        JobSource source = deferredSource == null ? nextJobSource : deferredSource;
        if (source != null) {
            addCandidate(claimHandle.getJobType(), objectKey, source);
        }
    }

    /// Returns whether a further job was reported for the object `objectKey`, which has a held claim.
    synchronized boolean hasDeferredCandidate(long objectKey) {
        return deferredSourcesByKey.containsKey(objectKey);
    }

    synchronized boolean containsClaim(ClaimHandle claimHandle) {
        return claimHandles.contains(claimHandle);
    }

    /// Returns whether fewer than `claimLimit` candidates of the last scanned page remain. Later candidates do not
    /// count, so that they cannot stop the scan.
    synchronized boolean needsScan(JobType jobType, int claimLimit) {
        return getCandidates(jobType).remainingScannedCount < claimLimit;
    }

    /// Adds the keys of objects for which the scanner found a due, unclaimed job.
    synchronized void addScannedKeys(JobType jobType, Collection<Long> objectKeys) {
        objectKeys.forEach(objectKey -> addCandidate(jobType, objectKey, JobSource.BACKLOG));
        Candidates candidates = getCandidates(jobType);
        candidates.remainingScannedCount = objectKeys.isEmpty() ? 0 : candidates.backlogKeys.size();
    }

    /// Drops the key if `jobType` has [#MAX_CANDIDATE_COUNT] candidates of `source`.
    synchronized void addCandidate(JobType jobType, long objectKey, JobSource source) {
        if (claimCountByObjectKey.containsKey(objectKey)) {
            deferCandidate(objectKey, source);
            return;
        }
        SequencedSet<Long> keys = getCandidates(jobType).getKeys(source);
        if (keys.size() < MAX_CANDIDATE_COUNT) {
            keys.add(objectKey);
        }
    }

    synchronized boolean hasCandidates(JobType jobType, JobSource source) {
        return !getCandidates(jobType).getKeys(source).isEmpty();
    }

    /// Removes and returns up to `maxCount` candidates whose object has no held claim.
    synchronized List<Long> takeCandidateKeys(JobType jobType, JobSource source, int maxCount) {
        Candidates candidates = getCandidates(jobType);
        SequencedSet<Long> keys = candidates.getKeys(source);
        List<Long> objectKeys = new ArrayList<>();
        while (!keys.isEmpty() && objectKeys.size() < maxCount) {
            Long objectKey = keys.removeFirst();
            if (source == JobSource.BACKLOG) {
                candidates.remainingScannedCount = Math.max(0, candidates.remainingScannedCount - 1);
            }
            if (claimCountByObjectKey.containsKey(objectKey)) {
                deferCandidate(objectKey, source);
            } else {
                objectKeys.add(objectKey);
            }
        }
        return objectKeys;
    }

    private void deferCandidate(long objectKey, JobSource source) {
        deferredSourcesByKey.merge(objectKey, source, (a, b) -> a == JobSource.INCOMING ? a : b);
    }

    private Candidates getCandidates(JobType jobType) {
        return candidatesByType.computeIfAbsent(jobType, _ -> new Candidates());
    }
}
