package cauril.webhooks.internal.routing;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The stored codes of event types. All undocumented types share the code [#UNKNOWN].
public final class TypeCodes {
    public static final int UNKNOWN = 0;

    /// The code of a type is its index plus 1. Codes are stored, so a new type must be appended.
    private static final List<String> TYPES = List.of(
            "payment.created",
            "payment.processing",
            "payment.requires_action",
            "payment.succeeded",
            "payment.failed",
            "payment.canceled",
            "refund.pending",
            "refund.succeeded",
            "refund.failed",
            "subscription.created",
            "subscription.updated",
            "subscription.canceled",
            "subscription.past_due",
            "subscription.unpaid",
            "invoice.created",
            "invoice.paid",
            "invoice.payment_failed",
            "provider_connection.error");

    /// Codes range from 0 to `COUNT - 1`.
    public static final int COUNT = TYPES.size() + 1;

    private static final Map<String, Integer> CODES_BY_TYPE = IntStream.range(1, COUNT)
            .boxed()
            .collect(Collectors.toUnmodifiableMap(code -> TYPES.get(code - 1), code -> code));

    private TypeCodes() {}

    public static int toCode(String type) {
        return CODES_BY_TYPE.getOrDefault(type, UNKNOWN);
    }

    /// Returns empty for [#UNKNOWN].
    public static Optional<String> findType(int code) {
        return code == UNKNOWN ? Optional.empty() : Optional.of(TYPES.get(code - 1));
    }
}
