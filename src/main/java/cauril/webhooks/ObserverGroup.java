package cauril.webhooks;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Assigns observers to a group. Each event gets one job for each group that observes its type. A job has its own
/// transaction, attempts and state, so a slow or failing group does not affect another.
///
/// ```java
/// @ObserverGroup(value = "receipts", after = "default", transactional = false)
/// void sendReceipt(@Observes PaymentEvent.Succeeded event) { ... }
/// ```
///
/// On a class, the annotation applies to each observer method that has none. An observer without it is in the default
/// group, with the default attributes. All observers of a group must have equal attributes, or the deployment fails.
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface ObserverGroup {
    /// The name of the group, which must match `[a-z][a-z0-9-]{0,39}`. It is stored in the database. `default` is
    /// the group that the setting `cauril.webhook.default-group` names.
    String value() default "default";

    /// The name of a group whose job for the same event must be done first, or empty for none. If the event has no
    /// job in that group, this group's job is due immediately. It waits while that job is failing or dead, and is
    /// dismissed and replayed with it.
    String after() default "";

    /// Whether the observers run in the JTA transaction that completes the job, so that their database writes commit
    /// exactly once. If false, they run at least once, with no transaction and no connection. Use
    /// [CaurilEvent#id()] as the idempotency key.
    boolean transactional() default true;

    /// The maximum number of jobs that share one transaction, from 1 to 1000. Row locks and the persistence context
    /// last for the whole batch. If a job fails, the batch rolls back and each job runs alone, which repeats
    /// effects outside the database. A value above 1 requires `transactional = true`.
    int batchSize() default 1;
}
