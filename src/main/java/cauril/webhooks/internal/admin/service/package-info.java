/// The queries and commands behind the API and the console, and the node's background maintenance.
@NullMarked
package cauril.webhooks.internal.admin.service;

import org.jspecify.annotations.NullMarked;
