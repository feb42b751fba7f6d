/// Admin commands, their audit log, and data retention.
@NullMarked
package cauril.webhooks.internal.store.command;

import org.jspecify.annotations.NullMarked;
