/// The entry point and the commands of `cauril.jar`. The library jar does not include this package.
@NullMarked
package cauril.webhooks.cli;

import org.jspecify.annotations.NullMarked;
