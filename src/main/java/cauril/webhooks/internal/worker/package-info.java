/// Runs claimed jobs on the managed executor, each attempt in its own JTA transaction.
@NullMarked
package cauril.webhooks.internal.worker;

import org.jspecify.annotations.NullMarked;
