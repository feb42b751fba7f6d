package cauril.webhooks.cli.simulate;

import java.util.List;
import java.util.SplittableRandom;

/// The sequence of event types of one resource type: one initial, any number of intermediate, and one final.
enum ResourceLifecycle {
    PAYMENT(
            "pay",
            4,
            "payment.created",
            "payment.processing payment.requires_action",
            "payment.succeeded payment.succeeded payment.succeeded payment.succeeded payment.failed payment.canceled"),
    REFUND("ref", 2, "refund.pending", "refund.pending", "refund.succeeded refund.succeeded refund.failed"),
    SUBSCRIPTION(
            "sub",
            5,
            "subscription.created",
            "subscription.updated subscription.past_due",
            "subscription.updated subscription.canceled subscription.unpaid"),
    INVOICE("inv", 3, "invoice.created", "invoice.payment_failed", "invoice.paid invoice.paid invoice.payment_failed");

    final String idPrefix;
    private final int maxEventCount;
    private final String initialType;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> intermediateTypes;

    /// A type is repeated to increase its probability.
    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> finalTypes;

    ResourceLifecycle(
            String idPrefix, int maxEventCount, String initialType, String intermediateTypes, String finalTypes) {
        this.idPrefix = idPrefix;
        this.maxEventCount = maxEventCount;
        this.initialType = initialType;
        this.intermediateTypes = List.of(intermediateTypes.split(" "));
        this.finalTypes = List.of(finalTypes.split(" "));
    }

    int chooseEventCount(SplittableRandom random) {
        return random.nextInt(2, maxEventCount + 1);
    }

    /// Returns the type of the event at the zero-based `step` of a lifecycle that has `eventCount` events.
    String chooseEventType(int step, int eventCount, SplittableRandom random) {
        if (step == eventCount - 1) {
            return finalTypes.get(random.nextInt(finalTypes.size()));
        }
        return step == 0 ? initialType : intermediateTypes.get((step - 1) % intermediateTypes.size());
    }
}
