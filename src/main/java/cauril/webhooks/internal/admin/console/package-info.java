/// The HTML console at `/cauril/console`.
@NullMarked
package cauril.webhooks.internal.admin.console;

import org.jspecify.annotations.NullMarked;
