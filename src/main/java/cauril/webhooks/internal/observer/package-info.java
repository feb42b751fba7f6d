/// Discovers, validates and invokes the application's CDI observers.
@NullMarked
package cauril.webhooks.internal.observer;

import org.jspecify.annotations.NullMarked;
