/// The tables of the group registry.
@NullMarked
package cauril.webhooks.internal.store.registry;

import org.jspecify.annotations.NullMarked;
