package cauril.webhooks.internal.json;

import java.util.function.BooleanSupplier;

/// The data of a typed event in one attempt.
///
/// @param account the name of the account that received the event
/// @param attempt the attempt number, starting at 1
/// @param staleCheck returns whether a later event of the same object is already done
public record EventContext(
        String account, Envelope envelope, EventBody body, int attempt, BooleanSupplier staleCheck) {}
