package cauril.webhooks.internal.admin.console;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.EventTypes;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The fields that select events, for the list and for a [ScopePage]. There is always a field for the type.
///
/// @param hiddenFields the parameters that have no visible field
record FilterForm(
        List<SelectField> selectFields,
        @Nullable String type,
        List<String> knownTypes,
        List<DateField> dateFields,
        List<HiddenField> hiddenFields) {

    private static final List<String> KNOWN_TYPES = EventTypes.namesOf(CaurilEvent.class);

    /// `waiting` and `failing` are the two parts of the state `pending`.
    private static final List<String> STATE_OPTIONS =
            List.of("waiting", "failing", "pending", "dead", "done", "skipped", "dismissed");

    record SelectField(String name, String label, List<Option> options) {}

    record Option(String value, String label, boolean selected) {}

    record HiddenField(String key, String value) {}

    /// Converts the parameters that the form submits to those of the HTTP API.
    static QueryParameters toApiQuery(QueryParameters formQuery) {
        QueryParameters query = formQuery;
        for (String name : DateField.NAMES) {
            query = DateField.mergeInputs(query, name, LocalDate.now(ZoneOffset.UTC));
        }
        String state = query.findText("state").orElse("");
        return state.equals("waiting") || state.equals("failing")
                ? query.with("state", "pending").with("failing", state.equals("failing"))
                : query;
    }

    /// Merges `state=pending` and `failing` into one of the form's state options.
    static QueryParameters toFormQuery(QueryParameters apiQuery) {
        String failing = apiQuery.findText("failing").orElse("");
        if (failing.isEmpty() || !apiQuery.findText("state").orElse("").equalsIgnoreCase("pending")) {
            return apiQuery;
        }
        return apiQuery.without("failing").with("state", failing.equalsIgnoreCase("true") ? "failing" : "waiting");
    }

    static String formatState(Messages messages, String option) {
        String name = option.toLowerCase(Locale.ROOT);
        return switch (name) {
            case "waiting" -> messages.formatMessage("status_pending");
            case "pending" -> messages.formatMessage("status_unfinished");
            default -> STATE_OPTIONS.contains(name) ? messages.formatMessage("status_" + name) : option;
        };
    }

    /// @param fieldNames any of `state`, `group`, `account`, `since` and `until`
    static FilterForm create(PageContext context, QueryParameters apiQuery, Set<String> fieldNames) {
        Messages messages = context.messages();
        QueryParameters query = toFormQuery(apiQuery);
        EventQuery filter = apiQuery.toEventQuery();
        List<SelectField> selectFields = Stream.of(
                        createSelectField(messages, query, "state", STATE_OPTIONS),
                        createSelectField(messages, query, "group", context.getGroupNames()),
                        createSelectField(
                                messages, query, "account", context.inbox().getAccounts()))
                .flatMap(Optional::stream)
                .filter(field -> fieldNames.contains(field.name()))
                .toList();
        List<DateField> dateFields = Stream.of(
                        DateField.create(messages, "since", filter.since()),
                        DateField.create(messages, "until", filter.until()))
                .filter(field -> fieldNames.contains(field.name()))
                .toList();
        QueryParameters hidden = query.without("type");
        for (SelectField field : selectFields) {
            hidden = hidden.without(field.name());
        }
        for (DateField field : dateFields) {
            hidden = hidden.without(field.name());
        }
        return new FilterForm(
                selectFields,
                filter.type(),
                KNOWN_TYPES,
                dateFields,
                hidden.toMap().entrySet().stream()
                        .map(parameter -> new HiddenField(parameter.getKey(), parameter.getValue()))
                        .toList());
    }

    /// Returns empty if there is no choice.
    private static Optional<SelectField> createSelectField(
            Messages messages, QueryParameters query, String name, List<String> values) {
        String selectedValue = query.findText(name).orElse("");
        Stream<Option> options = values.stream()
                .map(value -> new Option(
                        value,
                        name.equals("state") ? formatState(messages, value) : value,
                        value.equalsIgnoreCase(selectedValue)));
        Option anyOption = new Option("", messages.formatMessage("any_" + name), false);
        return values.size() < 2
                ? Optional.empty()
                : Optional.of(new SelectField(
                        name,
                        messages.formatMessage("filter_" + name),
                        Stream.concat(Stream.of(anyOption), options).toList()));
    }
}
