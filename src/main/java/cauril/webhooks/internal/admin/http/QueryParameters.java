package cauril.webhooks.internal.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.json.TimestampParser;
import cauril.webhooks.internal.text.ExternalName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An immutable query string, decoded as UTF-8 regardless of the host's request encoding.
public final class QueryParameters {
    public static final List<String> FILTER_NAMES = List.of(
            "state",
            "failing",
            "cause",
            "type",
            "object",
            "related",
            "account",
            "group",
            "observed",
            "conflicts",
            "since",
            "until",
            "cursor");
    public static final QueryParameters EMPTY = new QueryParameters(Map.of());

    /// For these parameters, a name without `=` means `true`.
    private static final Set<String> FLAG_NAMES = Set.of("dry-run", "force", "failing", "observed", "conflicts");

    /// For these parameters, whitespace is part of the value.
    private static final Set<String> ID_NAMES = Set.of("id", "object", "related", "q");

    private static final Instant MAX_TIME = Instant.parse("9999-12-31T23:59:59Z");

    private final Map<String, String> values;

    private QueryParameters(Map<String, String> values) {
        this.values = values;
    }

    /// Returns a query with one parameter, or with none if `value` is null.
    public static QueryParameters of(String name, @Nullable Object value) {
        return EMPTY.with(name, value);
    }

    /// Parses the query of a GET request. An empty parameter is absent, because a form sends its unfilled fields
    /// that way.
    public static QueryParameters parse(@Nullable String queryString) {
        return parse(queryString, false);
    }

    /// Parses the query of a POST request. An empty parameter throws 400: it is typically an unset shell variable,
    /// and ignoring it would turn a dry run into a change, or an action on one type into an action on all.
    static QueryParameters parseRejectingEmptyValues(@Nullable String queryString) {
        return parse(queryString, true);
    }

    private static QueryParameters parse(@Nullable String queryString, boolean rejectEmptyValues) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String pair : Objects.requireNonNullElse(queryString, "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            String name = decodeComponent(parts[0]);
            String value = parts.length == 2 ? decodeComponent(parts[1]) : FLAG_NAMES.contains(name) ? "true" : "";
            if (ID_NAMES.contains(name) ? value.isEmpty() : value.isBlank()) {
                if (rejectEmptyValues && !pair.isEmpty()) {
                    throw HttpStatusException.badRequest("empty_parameter", name);
                }
            } else if (values.put(name, value) != null) {
                throw HttpStatusException.badRequest("repeated_parameter", name);
            }
        }
        return new QueryParameters(values);
    }

    public static String decodeComponent(String percentEncoded) {
        try {
            return URLDecoder.decode(percentEncoded, UTF_8);
        } catch (IllegalArgumentException _) {
            throw HttpStatusException.badRequest("bad_escape");
        }
    }

    /// Throws 400 for a parameter outside `allowedNames`, because a misspelled filter would make an action match
    /// more events.
    public QueryParameters allowOnly(String... allowedNames) {
        List<String> allowed = List.of(allowedNames);
        for (String name : values.keySet()) {
            if (!allowed.contains(name)) {
                throw HttpStatusException.badRequest(
                        "unknown_parameter", name, allowed.isEmpty() ? "-" : String.join(", ", allowed));
            }
        }
        return this;
    }

    /// Like [#allowOnly], with [#FILTER_NAMES] and `otherNames`.
    public QueryParameters allowOnlyFilters(String... otherNames) {
        return allowOnly(
                Stream.concat(FILTER_NAMES.stream(), Stream.of(otherNames)).toArray(String[]::new));
    }

    /// Returns a copy with `name` set to `value`, or without `name` if `value` is null.
    public QueryParameters with(String name, @Nullable Object value) {
        Map<String, String> copy = new LinkedHashMap<>(values);
        copy.compute(name, (_, _) -> value == null ? null : value.toString());
        return new QueryParameters(copy);
    }

    public QueryParameters without(String name) {
        return with(name, null);
    }

    /// Returns a copy with only the parameters in [#FILTER_NAMES].
    public QueryParameters retainFilters() {
        Map<String, String> copy = new LinkedHashMap<>(values);
        copy.keySet().retainAll(FILTER_NAMES);
        return new QueryParameters(copy);
    }

    /// Returns the value without stripping whitespace, because an id may end in a space.
    public Optional<String> findExact(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /// Like [#findExact], but throws 400 if the parameter is absent.
    public String getRequired(String name) {
        return findExact(name).orElseThrow(() -> HttpStatusException.badRequest("missing_parameter", name));
    }

    /// Returns the value without surrounding whitespace.
    public Optional<String> findText(String name) {
        return findExact(name).map(String::strip);
    }

    public Optional<Boolean> findBoolean(String name) {
        return parseValue(name, "bad_flag", text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException();
        });
    }

    public Optional<Long> findLong(String name) {
        return parseValue(name, "bad_number", Long::valueOf);
    }

    /// Converts the parameters in [#FILTER_NAMES].
    public EventQuery toEventQuery() {
        EventQuery query = EventQuery.all();
        query = parseValue("state", "bad_state", text -> ExternalName.parse(EventState.class, text))
                .map(query::withState)
                .orElse(query);
        query = findBoolean("failing").map(query::withFailing).orElse(query);
        query = findText("cause").map(query::withCause).orElse(query);
        query = findText("type").map(query::withType).orElse(query);
        query = findExact("object").map(query::withObjectId).orElse(query);
        query = findExact("related").map(query::withRelatedId).orElse(query);
        query = findText("account").map(query::withAccount).orElse(query);
        query = findText("group").map(query::withGroup).orElse(query);
        query = findBoolean("observed").map(query::withObserved).orElse(query);
        query = findBoolean("conflicts").map(query::withConflicting).orElse(query);
        query = parseValue("since", "bad_time", QueryParameters::parseTime)
                .map(query::withSince)
                .orElse(query);
        query = parseValue("until", "bad_time", QueryParameters::parseTime)
                .map(query::withUntil)
                .orElse(query);
        return findLong("cursor").map(query::withCursor).orElse(query);
    }

    /// Converts the parameters `account`, `group` and `version`.
    public EventTarget toEventTarget(String id) {
        return new EventTarget(
                id,
                findText("account").orElse(null),
                findText("group").orElse(null),
                findText("version").orElse(null));
    }

    /// Converts the parameters `group` and `type`.
    public Pause toPause() {
        return new Pause(findText("group").orElse(null), findText("type").orElse(null));
    }

    public Map<String, String> toMap() {
        return Collections.unmodifiableMap(values);
    }

    /// Returns `path` followed by this query.
    public String toUrl(String path) {
        return values.isEmpty() ? path : path + "?" + this;
    }

    /// Returns the percent-encoded query string.
    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(entry ->
                        URLEncoder.encode(entry.getKey(), UTF_8) + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private <T> Optional<T> parseValue(String name, String errorCode, Function<String, T> parser) {
        try {
            return findText(name).map(parser);
        } catch (IllegalArgumentException | DateTimeException _) {
            throw HttpStatusException.badRequest(errorCode, name, getRequired(name));
        }
    }

    /// A time without an offset is UTC, like all times in the console and the API.
    private static Instant parseTime(String value) {
        // An unescaped "+" in an offset has been decoded to a space.
        String text = value.replaceFirst("^(\\S{10}) ", "$1T").replaceFirst(" (\\d\\d(:?\\d\\d)?)$", "+$1");
        Instant time = TimestampParser.parseText(text);
        if (time == null) {
            time = LocalDateTime.parse(text.contains("T") ? text : text + "T00:00")
                    .toInstant(ZoneOffset.UTC);
        }
        if (time.isBefore(Instant.EPOCH) || time.isAfter(MAX_TIME)) {
            throw new IllegalArgumentException();
        }
        return time;
    }
}
