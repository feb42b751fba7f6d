/// Spans for attempts, if the server has OpenTelemetry enabled.
@NullMarked
package cauril.webhooks.internal.tracing;

import org.jspecify.annotations.NullMarked;
