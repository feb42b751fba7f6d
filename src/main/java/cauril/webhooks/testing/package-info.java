/// Builds events for unit tests, and signs and sends them for tests against a server.
@NullMarked
package cauril.webhooks.testing;

import org.jspecify.annotations.NullMarked;
