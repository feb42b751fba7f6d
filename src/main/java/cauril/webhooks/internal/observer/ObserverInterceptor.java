package cauril.webhooks.internal.observer;

import jakarta.enterprise.event.TransactionPhase;

/// Surrounds each observer call that happens on the thread of an attempt.
public interface ObserverInterceptor {
    /// Runs `call`, or skips it.
    ///
    /// @param observerName the class and the method of the observer
    /// @param event the attempt's event, or an event that the application fired during the attempt
    void interceptCall(String observerName, TransactionPhase phase, Object event, Runnable call);
}
