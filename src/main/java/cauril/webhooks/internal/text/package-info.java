/// Conversions between values and the text in logs, tables and responses.
@NullMarked
package cauril.webhooks.internal.text;

import org.jspecify.annotations.NullMarked;
