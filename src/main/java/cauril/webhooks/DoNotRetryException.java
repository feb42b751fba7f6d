package cauril.webhooks;

/// Thrown by an observer when a retry cannot succeed. The transaction is rolled back, and the event is `dead` until
/// an operator replays it. It has the same effect when it is the cause of another exception.
public class DoNotRetryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /// Creates an exception whose `message` is shown to operators with the failed attempt.
    public DoNotRetryException(String message) {
        super(message);
    }

    /// Creates an exception whose `message` and `cause` are shown to operators with the failed attempt.
    public DoNotRetryException(String message, Throwable cause) {
        super(message, cause);
    }
}
