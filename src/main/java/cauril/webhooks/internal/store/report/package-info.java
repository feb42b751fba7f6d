/// Event counts, throughput, failure groups and event history.
@NullMarked
package cauril.webhooks.internal.store.report;

import org.jspecify.annotations.NullMarked;
