/// Cauril's events as CDI events. An observer needs only this package.
@NullMarked
package cauril.webhooks;

import org.jspecify.annotations.NullMarked;
