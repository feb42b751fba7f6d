package cauril.webhooks.cli.output;

import cauril.webhooks.internal.text.LogSanitizer;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/// Ends a command with one of the [ExitCodes] and without a stack trace. The message names the cause and the fix.
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int exitCode;

    /// Reports an invalid argument, file or secret.
    public CommandException(String message) {
        this(ExitCodes.USAGE, message);
    }

    public CommandException(int exitCode, String message) {
        super(message, null, false, false);
        this.exitCode = exitCode;
    }

    public static CommandException of(IOException exception) {
        String prefix = switch (exception) {
            case NoSuchFileException _ -> "No such file: ";
            case AccessDeniedException _ -> "Permission denied: ";
            default -> "File error: ";
        };
        return new CommandException(prefix + LogSanitizer.sanitize(String.valueOf(exception.getMessage())));
    }

    public int getExitCode() {
        return exitCode;
    }
}
