package cauril.webhooks.internal.store.model;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// The order of an object's events that have the same `created_at`.
///
/// Cauril does not document an order. These ranks follow from its description of each type. Types that can occur in
/// either order, or that exclude each other, have the same rank.
public final class LifecycleOrder {
    /// An undocumented type runs after the type that creates the object, and before the final types.
    public static final int UNKNOWN_TYPE_RANK = 1;

    /// One list per resource type. The index in it is the rank.
    private static final List<List<List<String>>> LIFECYCLES = List.of(
            List.of(
                    List.of("payment.created"),
                    List.of("payment.processing", "payment.requires_action"),
                    List.of("payment.failed"),
                    List.of("payment.succeeded", "payment.canceled")),
            List.of(List.of("refund.pending"), List.of(), List.of("refund.succeeded", "refund.failed")),
            List.of(
                    List.of("subscription.created"),
                    List.of("subscription.updated"),
                    List.of("subscription.past_due"),
                    List.of("subscription.unpaid"),
                    List.of("subscription.canceled")),
            List.of(List.of("invoice.created"), List.of("invoice.payment_failed"), List.of("invoice.paid")));

    private record Position(int rank, List<String> laterTypes) {}

    private static final Position UNKNOWN_POSITION = new Position(UNKNOWN_TYPE_RANK, List.of());
    private static final Map<String, Position> POSITIONS = indexPositions();

    private LifecycleOrder() {}

    /// Returns the types that have a rank of their own, in alphabetical order.
    public static List<String> getRankedTypes() {
        return List.copyOf(POSITIONS.keySet());
    }

    /// Returns a number from 0 to 4. An event of a type with a lower rank runs first.
    public static int getRank(String type) {
        return POSITIONS.getOrDefault(type, UNKNOWN_POSITION).rank();
    }

    /// Returns the types that follow `type` in the life cycle of its object. An undocumented type has none.
    public static List<String> getLaterTypes(String type) {
        return POSITIONS.getOrDefault(type, UNKNOWN_POSITION).laterTypes();
    }

    private static Map<String, Position> indexPositions() {
        Map<String, Position> positions = new TreeMap<>();
        for (List<List<String>> lifecycle : LIFECYCLES) {
            for (int rank = 0; rank < lifecycle.size(); rank++) {
                List<String> laterTypes =
                        lifecycle.stream().skip(rank + 1L).flatMap(List::stream).toList();
                for (String type : lifecycle.get(rank)) {
                    positions.put(type, new Position(rank, laterTypes));
                }
            }
        }
        return positions;
    }
}
