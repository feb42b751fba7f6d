/// Constructs the components, and starts and stops them with the web application.
@NullMarked
package cauril.webhooks.internal.boot;

import org.jspecify.annotations.NullMarked;
