package cauril.webhooks.internal.json.binding;

import jakarta.json.bind.JsonbException;
import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/// Replaces an exception whose message can contain payer data. It keeps the class name and the stack trace.
final class RedactedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /// Ends a cyclic chain of causes.
    private static final int MAX_CAUSE_DEPTH = 20;

    private RedactedException(Throwable original, @Nullable Throwable cause) {
        super(
                original.getClass().getName() + ": "
                        + (hasConstantMessage(original)
                                ? original.getMessage()
                                : "(message removed: it can contain payer data)"),
                cause);
        setStackTrace(original.getStackTrace());
    }

    /// Returns the exception that JSON-B wrapped in `failure`, with every message that can contain a value removed.
    ///
    /// @param preservedType an exception of this type is returned unchanged
    static Throwable redactFailure(Throwable failure, Class<? extends Throwable> preservedType) {
        Throwable thrown = failure;
        while ((thrown instanceof JsonbException || thrown instanceof InvocationTargetException)
                && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        return redactChain(thrown, preservedType, MAX_CAUSE_DEPTH);
    }

    @SuppressWarnings("ReferenceEquality") // The same instance means that the cause needed no redaction.
    private static Throwable redactChain(
            Throwable thrown, Class<? extends Throwable> preservedType, int remainingDepth) {
        if (preservedType.isInstance(thrown)) {
            return thrown;
        }
        Throwable cause = thrown.getCause();
        Throwable redactedCause =
                cause == null || remainingDepth == 0 ? null : redactChain(cause, preservedType, remainingDepth - 1);
        return redactedCause == cause && hasConstantMessage(thrown) && thrown.getSuppressed().length == 0
                ? thrown
                : new RedactedException(thrown, redactedCause);
    }

    /// Returns whether the message is absent or a string literal, which cannot contain a value from the body.
    @SuppressWarnings("ReferenceEquality")
    private static boolean hasConstantMessage(Throwable thrown) {
        String message = thrown.getMessage();
        // The JVM interns literals. Interning a copy returns `message` itself only if `message` was already interned.
        return message == null || String.valueOf(message.toCharArray()).intern() == message;
    }
}
