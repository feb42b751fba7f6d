/// The settings, which are validated at deployment.
@NullMarked
package cauril.webhooks.internal.config;

import org.jspecify.annotations.NullMarked;
