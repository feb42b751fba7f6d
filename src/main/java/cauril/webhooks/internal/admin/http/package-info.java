/// HTTP support for the admin endpoints: request parsing, authentication, CSRF protection and localized messages.
@NullMarked
package cauril.webhooks.internal.admin.http;

import org.jspecify.annotations.NullMarked;
