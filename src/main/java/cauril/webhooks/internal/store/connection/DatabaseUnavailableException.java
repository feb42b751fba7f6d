package cauril.webhooks.internal.store.connection;

import java.sql.SQLException;

/// A dedicated connection was lost, or could not be opened. The outcome of a commit in progress is unknown.
public final class DatabaseUnavailableException extends SQLException {
    private static final long serialVersionUID = 1L;

    private final boolean networkTimeout;

    public DatabaseUnavailableException(SQLException cause, boolean networkTimeout) {
        super(cause.getMessage(), cause.getSQLState(), cause);
        this.networkTimeout = networkTimeout;
    }

    /// Whether an established connection stopped responding without being closed. Other connections may then be
    /// blocked too.
    public boolean isNetworkTimeout() {
        return networkTimeout;
    }
}
