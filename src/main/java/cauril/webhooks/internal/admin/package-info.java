/// The endpoints under `/cauril`: health, metrics, the JSON API and the console.
@NullMarked
package cauril.webhooks.internal.admin;

import org.jspecify.annotations.NullMarked;
