package cauril.webhooks.internal.worker;

/// Why a job was claimed, which decides its priority.
public enum JobSource {
    /// Its event was just received, or the job that it waited for has just finished.
    INCOMING,
    /// A scan of the due jobs found it.
    BACKLOG
}
