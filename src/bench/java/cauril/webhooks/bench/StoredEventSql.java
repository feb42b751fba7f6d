package cauril.webhooks.bench;

import cauril.webhooks.bench.load.PaymentRequestFactory;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.TypeCodes;

/// The PostgreSQL statements that fill the library's tables. The events that they insert have `digest = 0`.
final class StoredEventSql {
    static final String NO_GROUP = "','";
    static final String ALL_GROUPS =
            "(SELECT ',' || string_agg(g.id || '@' || generation, ',') || ',' FROM cauril_group g, cauril_registry)";
    static final String INSERT_ATTEMPTS_SQL = """
            INSERT INTO cauril_attempt (seq, group_id, n, started, millis, outcome, node)
            SELECT seq, g.id, 1, received, 1, 'done', 'earlier' FROM cauril_event, cauril_group g WHERE digest = 0""";

    private StoredEventSql() {}

    /// Creates a job in the default group for every `seqDivisor`-th event. The arguments are SQL expressions.
    static String createInsertJobsSql(String state, String due, String seqDivisor) {
        return """
                INSERT INTO cauril_job (seq, group_id, type_code, object_key, place, state, due)
                SELECT seq, %d, %d, object_key, created, %s, %s FROM cauril_event WHERE digest = 0 AND seq %% %s = 0""".formatted(Group.DEFAULT_ID, TypeCodes.toCode("payment.succeeded"), state, due, seqDivisor);
    }

    /// The events have random ids. Their timestamps are 1 ms apart and end at the current time.
    ///
    /// @param routed [#ALL_GROUPS] or [#NO_GROUP]
    static String createInsertEventsSql(int eventCount, String routed) {
        // The placeholders have the same length as the generated ids, so that the body has the default size.
        String eventIdPlaceholder = "I".repeat(36);
        String objectIdPlaceholder = "O".repeat(36);
        String bodyTemplate = PaymentRequestFactory.DEFAULT
                .createBody(eventIdPlaceholder, objectIdPlaceholder)
                .replace(eventIdPlaceholder, "%s")
                .replace(objectIdPlaceholder, "%s");
        return """
                INSERT INTO cauril_event (id, type, object_id, object_key, livemode, created, received, digest, body,
                                          routed)
                SELECT id, 'payment.succeeded', object_id, hashtextextended(object_id, 0), TRUE, at * 1000000, at, 0,
                       convert_to(format($body$%s$body$, id, object_id), 'UTF8'), %s
                FROM (SELECT 'evt_' || md5(random()::TEXT) AS id, 'pay_' || md5(random()::TEXT) AS object_id, %d + n AS at
                      FROM generate_series(1, %d) n OFFSET 0) generated_events""".formatted(bodyTemplate, routed, System.currentTimeMillis() - eventCount, eventCount);
    }
}
