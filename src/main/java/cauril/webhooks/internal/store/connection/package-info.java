/// Connections from the host's pool, outage detection and schema migration.
@NullMarked
package cauril.webhooks.internal.store.connection;

import org.jspecify.annotations.NullMarked;
