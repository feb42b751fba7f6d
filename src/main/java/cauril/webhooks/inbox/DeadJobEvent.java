package cauril.webhooks.inbox;

/// The CDI event for a job that has become dead, and waits for an operator. The application that owns the job's group
/// observes it with `@Observes DeadJobEvent`.
///
/// It is delivered at least once, also across a crash, in a JTA transaction on a managed thread. If an observer
/// throws an exception, the transaction rolls back and the delivery is retried. That raises no further
/// `DeadJobEvent`.
///
/// @param eventId the id of the Cauril event
/// @param type the type of the Cauril event, such as `payment.succeeded`
/// @param group the name of the job's observer group
/// @param cause the cause of the last failure, such as the class of an exception. It has no exception message.
public record DeadJobEvent(String eventId, String account, String type, String group, String cause) {}
