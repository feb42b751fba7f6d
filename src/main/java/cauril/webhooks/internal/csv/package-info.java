/// Reads files of event ids, for the HTTP API and the command line.
@NullMarked
package cauril.webhooks.internal.csv;

import org.jspecify.annotations.NullMarked;
