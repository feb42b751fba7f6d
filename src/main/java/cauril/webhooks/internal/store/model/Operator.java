package cauril.webhooks.internal.store.model;

/// The user who runs an admin command.
///
/// @param verified false if anyone who knows the shared password could have supplied `name`
public record Operator(String name, boolean verified) {}
