package cauril.webhooks.inbox;

import java.time.Instant;

/// A signed body that has a stored event's id but differs from its body. It is not processed.
///
/// @param digest the first 8 bytes of that body's SHA-256, in hexadecimal
/// @param copyCount the number of times that body was received
public record Conflict(String digest, long copyCount, Instant lastSeenAt) {}
