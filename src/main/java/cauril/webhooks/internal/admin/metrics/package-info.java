/// The Prometheus metrics at `/cauril/metrics`.
@NullMarked
package cauril.webhooks.internal.admin.metrics;

import org.jspecify.annotations.NullMarked;
