package cauril.webhooks.cli.output;

import java.net.ConnectException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/// Describes why a request received no response. The exceptions of the JDK often have no message.
public final class ConnectionErrors {
    public static final String PREFIX = "no response: ";

    private ConnectionErrors() {}

    /// Returns one of five fixed descriptions, each starting with [#PREFIX].
    public static String describeError(Exception exception) {
        String reason = "connection lost";
        for (Throwable cause = exception; cause != null; cause = cause.getCause()) {
            if (cause instanceof HttpTimeoutException || cause instanceof TimeoutException) {
                return PREFIX + "timed out";
            }
            reason = switch (cause) {
                case UnresolvedAddressException _ -> "unknown host";
                case SSLException _ -> "TLS failed";
                case ConnectException _ -> "cannot connect";
                default -> reason;
            };
        }
        return PREFIX + reason;
    }
}
