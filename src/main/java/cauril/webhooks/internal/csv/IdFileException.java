package cauril.webhooks.internal.csv;

/// A file of event ids is malformed or ambiguous. The message is one line that names the cause and the fix.
public final class IdFileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    IdFileException(String message) {
        super(message);
    }
}
