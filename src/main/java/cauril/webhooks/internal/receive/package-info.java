/// The webhook endpoint: it verifies a request, commits its event, and responds.
@NullMarked
package cauril.webhooks.internal.receive;

import org.jspecify.annotations.NullMarked;
