/// The scheduler thread: it claims due jobs, writes the results of attempts, and recovers orphaned claims.
@NullMarked
package cauril.webhooks.internal.dispatch;

import org.jspecify.annotations.NullMarked;
