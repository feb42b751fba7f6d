package cauril.webhooks.internal.store.model;

/// A position among the unclaimed jobs of one job type, which are ordered by `dueMillis` and then by `seq`.
public record DueCursor(long dueMillis, long seq, long objectKey) {
    /// Returns the position before the first job that is due at `dueMillis`.
    public static DueCursor startingAt(long dueMillis) {
        return new DueCursor(dueMillis, 0, 0);
    }
}
