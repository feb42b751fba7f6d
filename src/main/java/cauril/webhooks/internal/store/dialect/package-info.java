/// The SQL of the queue protocol and the settings that differ between PostgreSQL, MariaDB and HSQLDB.
@NullMarked
package cauril.webhooks.internal.store.dialect;

import org.jspecify.annotations.NullMarked;
