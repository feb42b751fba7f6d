/// Parses event bodies. Like every `internal` package, it can change in any release.
@NullMarked
package cauril.webhooks.internal.json;

import org.jspecify.annotations.NullMarked;
