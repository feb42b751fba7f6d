package cauril.webhooks.bench.observer;

/// The action of [PaymentHandler] before it calls the business logic.
public enum ObserverMode {
    /// No action.
    DEFAULT,
    /// Throws an exception on the first attempt of 10% of the events.
    FAIL_TEN_PERCENT,
    SLEEP_50_MS,
    /// Blocks the next event until the mode changes.
    BLOCK_ONE,
    CALL_STALE,
    BIND_OBJECT
}
