package cauril.webhooks.internal.admin.http;

import cauril.webhooks.internal.store.model.Operator;

/// An authenticated user of the console or the API.
///
/// @param readOnly whether the user has only `admin.read-only-password` or `admin.read-only-role`
public record AdminUser(Operator operator, boolean readOnly) {}
