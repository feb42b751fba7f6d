/// The Java API for the stored events and their jobs.
@NullMarked
package cauril.webhooks.inbox;

import org.jspecify.annotations.NullMarked;
