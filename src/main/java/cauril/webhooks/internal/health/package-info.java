/// The readiness check, if the server has MicroProfile Health. These are the only CDI beans that the jar declares.
@NullMarked
package cauril.webhooks.internal.health;

import org.jspecify.annotations.NullMarked;
