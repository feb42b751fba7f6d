/// The events, claims and attempts that the store exchanges with the other packages.
@NullMarked
package cauril.webhooks.internal.store.model;

import org.jspecify.annotations.NullMarked;
