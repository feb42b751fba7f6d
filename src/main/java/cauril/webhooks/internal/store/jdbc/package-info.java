/// Statement execution, parameter binding and text encoding.
@NullMarked
package cauril.webhooks.internal.store.jdbc;

import org.jspecify.annotations.NullMarked;
