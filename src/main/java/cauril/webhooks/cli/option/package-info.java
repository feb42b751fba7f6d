/// The input of the commands: shared options, argument converters, files and the clients that the options configure.
@NullMarked
package cauril.webhooks.cli.option;

import org.jspecify.annotations.NullMarked;
