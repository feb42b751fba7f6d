package cauril.webhooks.internal.tracing;

import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.json.EventContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Creates the spans of requests and attempts. It is thread-safe. The default methods record nothing and allocate
/// nothing.
public interface Tracing {
    Tracing DISABLED = new Tracing() {};

    /// Starts the span of a verified request.
    ///
    /// @param headerLookup returns the value of a request header, or null
    default ReceiveSpan startReceiveSpan(
            String accountName, Envelope envelope, Function<String, @Nullable String> headerLookup) {
        return ReceiveSpan.DISABLED;
    }

    /// Starts the span of one attempt of `event` in `groupName`. In a batch, each event has its own span.
    ///
    /// @param traceParent the trace context of the request that received the event
    default AttemptSpan startAttemptSpan(EventContext event, String groupName, @Nullable String traceParent) {
        return AttemptSpan.DISABLED;
    }
}
