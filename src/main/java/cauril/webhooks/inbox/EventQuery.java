package cauril.webhooks.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The criteria of a search or a bulk command. An event must match all of them. Instances are immutable.
///
/// ```java
/// EventQuery.all().withState(EventState.DEAD).withGroup("receipts")
/// ```
///
/// An accessor returns null if its criterion is not set. A `with` method rejects null, so that a missing value
/// cannot make a command affect more events.
public final class EventQuery {
    /// The highest value for [#withLimit].
    public static final int MAX_LIMIT = 1000;

    private static final int DEFAULT_LIMIT = 50;
    private static final EventQuery ALL = new EventQuery(Map.of());

    /// The constants have the names of the HTTP API's parameters.
    private enum Parameter {
        STATE,
        FAILING,
        CAUSE,
        TYPE,
        OBJECT,
        RELATED,
        ACCOUNT,
        GROUP,
        OBSERVED,
        CONFLICTS,
        SINCE,
        UNTIL,
        CURSOR,
        LIMIT
    }

    private final Map<Parameter, Object> values;

    private EventQuery(Map<Parameter, Object> values) {
        this.values = values;
    }

    /// Returns the query that matches every event.
    public static EventQuery all() {
        return ALL;
    }

    /// Matches the events in `state`. With [#withGroup], it is the state of that group's job.
    public EventQuery withState(EventState state) {
        return withValue(Parameter.STATE, state);
    }

    /// Matches the events that are pending after a failed attempt or, for false, all others.
    public EventQuery withFailing(boolean failing) {
        return withValue(Parameter.FAILING, failing);
    }

    /// Matches the cause of the last failure exactly. A done job has none.
    public EventQuery withCause(String cause) {
        return withValue(Parameter.CAUSE, cause);
    }

    /// Matches the event type exactly.
    public EventQuery withType(String type) {
        return withValue(Parameter.TYPE, type);
    }

    /// Matches `data.object.id` exactly.
    public EventQuery withObjectId(String objectId) {
        return withValue(Parameter.OBJECT, objectId);
    }

    /// Matches the events whose `data.object` has this id, or has it as the value of a key that ends in `_id` or
    /// `Id`, at the top level or in `metadata`.
    public EventQuery withRelatedId(String relatedId) {
        return withValue(Parameter.RELATED, relatedId);
    }

    /// Matches the events that `account` received.
    public EventQuery withAccount(String account) {
        return withValue(Parameter.ACCOUNT, account);
    }

    /// Matches the events that have had a job in `group`, and restricts a bulk command to those jobs.
    public EventQuery withGroup(String group) {
        return withValue(Parameter.GROUP, group);
    }

    /// Matches the events for which some group has had a job or, for false, no group.
    public EventQuery withObserved(boolean observed) {
        return withValue(Parameter.OBSERVED, observed);
    }

    /// Matches the events that have a [Conflict] or, for false, that have none.
    public EventQuery withConflicting(boolean conflicting) {
        return withValue(Parameter.CONFLICTS, conflicting);
    }

    /// Matches the events that were received at or after `since`.
    public EventQuery withSince(Instant since) {
        return withValue(Parameter.SINCE, since);
    }

    /// Matches the events that were received before `until`.
    public EventQuery withUntil(Instant until) {
        return withValue(Parameter.UNTIL, until);
    }

    /// Continues a list at a [Page#nextCursor()]: matches the events with a lower [EventSummary#seq()].
    public EventQuery withCursor(long cursor) {
        return withValue(Parameter.CURSOR, cursor);
    }

    /// Sets the page size, which is 50 by default. Commands ignore it.
    ///
    /// @throws IllegalArgumentException if `limit` is not from 1 to [#MAX_LIMIT]
    public EventQuery withLimit(int limit) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException("limit is " + limit + ", expected 1 to " + MAX_LIMIT + ".");
        }
        return withValue(Parameter.LIMIT, limit);
    }

    public @Nullable EventState state() {
        return (EventState) values.get(Parameter.STATE);
    }

    public @Nullable Boolean failing() {
        return (Boolean) values.get(Parameter.FAILING);
    }

    public @Nullable String cause() {
        return (String) values.get(Parameter.CAUSE);
    }

    public @Nullable String type() {
        return (String) values.get(Parameter.TYPE);
    }

    public @Nullable String objectId() {
        return (String) values.get(Parameter.OBJECT);
    }

    public @Nullable String relatedId() {
        return (String) values.get(Parameter.RELATED);
    }

    public @Nullable String account() {
        return (String) values.get(Parameter.ACCOUNT);
    }

    public @Nullable String group() {
        return (String) values.get(Parameter.GROUP);
    }

    public @Nullable Boolean observed() {
        return (Boolean) values.get(Parameter.OBSERVED);
    }

    public @Nullable Boolean conflicting() {
        return (Boolean) values.get(Parameter.CONFLICTS);
    }

    public @Nullable Instant since() {
        return (Instant) values.get(Parameter.SINCE);
    }

    public @Nullable Instant until() {
        return (Instant) values.get(Parameter.UNTIL);
    }

    public @Nullable Long cursor() {
        return (Long) values.get(Parameter.CURSOR);
    }

    public int limit() {
        return (Integer) values.getOrDefault(Parameter.LIMIT, DEFAULT_LIMIT);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EventQuery query && values.equals(query.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    /// Returns the criteria without `cursor` and `limit`, as a query string such as `state=dead&group=receipts`.
    /// It is empty if there are none.
    @Override
    public String toString() {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey() != Parameter.CURSOR && entry.getKey() != Parameter.LIMIT)
                .map(entry ->
                        formatValue(entry.getKey()) + "=" + URLEncoder.encode(formatValue(entry.getValue()), UTF_8))
                .collect(joining("&"));
    }

    private EventQuery withValue(Parameter parameter, Object value) {
        Map<Parameter, Object> newValues = new EnumMap<>(Parameter.class);
        newValues.putAll(values);
        newValues.put(parameter, Objects.requireNonNull(value, () -> formatValue(parameter)));
        return new EventQuery(newValues);
    }

    private static String formatValue(Object value) {
        return value instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : value.toString();
    }
}
