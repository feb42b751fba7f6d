/// The interfaces and helpers through which a node reports metrics and writes its log.
@NullMarked
package cauril.webhooks.internal.telemetry;

import org.jspecify.annotations.NullMarked;
