/// The output of the commands: tables, progress lines, error messages and exit codes.
@NullMarked
package cauril.webhooks.cli.output;

import org.jspecify.annotations.NullMarked;
