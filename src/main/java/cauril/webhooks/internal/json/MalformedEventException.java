package cauril.webhooks.internal.json;

/// Thrown for a body that is not a valid event. The message is one line that names the cause and contains no body
/// text.
public final class MalformedEventException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MalformedEventException(String message) {
        super(message, null, false, false);
    }
}
