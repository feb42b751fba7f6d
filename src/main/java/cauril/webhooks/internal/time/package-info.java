/// The monotonic clock, and the fixed timeouts and intervals of the protocol.
@NullMarked
package cauril.webhooks.internal.time;

import org.jspecify.annotations.NullMarked;
