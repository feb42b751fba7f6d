package cauril.webhooks.cli.simulate;

import cauril.webhooks.testing.TestEvent;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;

/// Generates the events of interleaved resource lifecycles, indexed in order of creation. It stores two references per
/// event, and builds the body again for each request.
final class EventGenerator {
    /// Constant, so that a seed generates the same bytes on any date.
    private static final Instant START_TIME = Instant.parse("2026-01-01T00:00:00Z");

    private static final int MAX_ACTIVE_RESOURCES = 32;

    /// @param parentIndex the index of a refund's payment or of an invoice's subscription; otherwise -1
    private record Resource(int index, ResourceLifecycle lifecycle, int eventCount, int parentIndex) {}

    private static final class ResourceState {
        final Resource resource;
        int nextStep;

        ResourceState(Resource resource) {
            this.resource = resource;
        }
    }

    private final SimulationConfig config;
    private final String runId;
    private final String[] eventTypes;
    private final Resource[] resourcesByEvent;
    private final Queue<Integer> refundablePayments = new ArrayDeque<>();
    private int latestSubscriptionIndex = -1;
    private int objectCount;

    EventGenerator(SimulationConfig config, SplittableRandom random) {
        this.config = config;
        runId = Long.toUnsignedString(config.seed);
        eventTypes = new String[config.eventCount];
        resourcesByEvent = new Resource[config.eventCount];
        List<ResourceState> activeResources = new ArrayList<>();
        // A short run has few active resources, so that some payments succeed early enough to be refunded.
        int activeLimit = Math.min(MAX_ACTIVE_RESOURCES, 1 + config.eventCount / 20);
        int unassignedEventCount = config.eventCount;
        for (int eventIndex = 0; eventIndex < eventTypes.length; eventIndex++) {
            while (activeResources.size() < activeLimit && unassignedEventCount > 0) {
                Resource resource = createResource(unassignedEventCount, random);
                unassignedEventCount -= resource.eventCount();
                activeResources.add(new ResourceState(resource));
            }
            int selectedIndex = random.nextInt(activeResources.size());
            if (generateNextEvent(activeResources.get(selectedIndex), eventIndex, random)) {
                activeResources.remove(selectedIndex);
            }
        }
    }

    private Resource createResource(int unassignedEventCount, SplittableRandom random) {
        int randomDigit = random.nextInt(10);
        ResourceLifecycle lifecycle = ResourceLifecycle.PAYMENT;
        int parentIndex = -1;
        if (randomDigit < 2 && !refundablePayments.isEmpty()) {
            lifecycle = ResourceLifecycle.REFUND;
            parentIndex = refundablePayments.remove();
        } else if (randomDigit == 2 && latestSubscriptionIndex >= 0) {
            lifecycle = ResourceLifecycle.INVOICE;
            parentIndex = latestSubscriptionIndex;
        } else if (randomDigit == 3 || randomDigit == 4) {
            lifecycle = ResourceLifecycle.SUBSCRIPTION;
        }
        int eventCount = config.objectCount == 0
                ? Math.min(unassignedEventCount, lifecycle.chooseEventCount(random))
                : unassignedEventCount / (config.objectCount - objectCount);
        return new Resource(objectCount++, lifecycle, eventCount, parentIndex);
    }

    /// Stores the next event of `state` at `eventIndex`, and returns whether it is the last event of that resource.
    private boolean generateNextEvent(ResourceState state, int eventIndex, SplittableRandom random) {
        Resource resource = state.resource;
        String eventType = resource.lifecycle().chooseEventType(state.nextStep++, resource.eventCount(), random);
        resourcesByEvent[eventIndex] = resource;
        eventTypes[eventIndex] = eventType;
        if (eventType.equals("payment.succeeded")) {
            refundablePayments.add(resource.index());
        } else if (eventType.equals("subscription.created")) {
            latestSubscriptionIndex = resource.index();
        }
        return state.nextStep == resource.eventCount();
    }

    int getEventCount() {
        return eventTypes.length;
    }

    int getObjectCount() {
        return objectCount;
    }

    String getEventId(int eventIndex) {
        return formatId("evt", eventIndex);
    }

    String getEventType(int eventIndex) {
        return eventTypes[eventIndex];
    }

    String getObjectId(int eventIndex) {
        Resource resource = resourcesByEvent[eventIndex];
        return formatId(resource.lifecycle().idPrefix, resource.index());
    }

    Instant getCreatedAt(int eventIndex) {
        return START_TIME.plusSeconds(eventIndex);
    }

    TestEvent<?> createEvent(int eventIndex) {
        Resource resource = resourcesByEvent[eventIndex];
        TestEvent<?> event = TestEvent.of(getEventType(eventIndex))
                .id(getEventId(eventIndex))
                .createdAt(getCreatedAt(eventIndex))
                .livemode(config.livemode)
                .objectId(getObjectId(eventIndex));
        return switch (resource.lifecycle()) {
            case PAYMENT -> event.with("order_id", formatId("order", resource.index()));
            case REFUND ->
                event.with("payment_id", formatId(ResourceLifecycle.PAYMENT.idPrefix, resource.parentIndex()));
            case SUBSCRIPTION -> event.with("customer_id", formatId("cus", resource.index()));
            case INVOICE ->
                event.with(
                        "subscription_id", formatId(ResourceLifecycle.SUBSCRIPTION.idPrefix, resource.parentIndex()));
        };
    }

    private String formatId(String prefix, int index) {
        return prefix + "_" + runId + "_" + index;
    }
}
