/// Event lookup and filtering for the admin API and the console.
@NullMarked
package cauril.webhooks.internal.store.search;

import org.jspecify.annotations.NullMarked;
