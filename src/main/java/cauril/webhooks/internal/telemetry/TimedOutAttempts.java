package cauril.webhooks.internal.telemetry;

/// The attempts of one group and event type that exceeded their timeout, and whose observers have not returned.
///
/// @param type `unknown` for all undocumented event types
/// @param blocked whether `threadCount` is at its bound, so that this node claims no such job
public record TimedOutAttempts(String group, String type, int threadCount, boolean blocked) {}
