package cauril.webhooks.internal.store.model;

/// The result of locking a job's object at the start of an attempt.
public enum LockResult {
    /// The attempt may run its observers.
    ACQUIRED,
    /// The claim is no longer valid, or an older job of the same object has become due.
    SUPERSEDED,
    /// Another attempt holds the lock of the same object.
    OBJECT_BUSY
}
