/// The queue protocol: inserts, claims, attempt locks and heartbeats.
@NullMarked
package cauril.webhooks.internal.store.queue;

import org.jspecify.annotations.NullMarked;
