package cauril.webhooks.internal.admin.console;

import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.util.List;
import java.util.Objects;

/// A filter or another parameter that selects events, in words.
record ScopeItem(String name, String label, String value) {
    /// Ignores the parameters that select nothing, and a group or account that is the only one.
    static List<ScopeItem> createItems(PageContext context, QueryParameters parameters) {
        Messages messages = context.messages();
        return FilterForm.toFormQuery(parameters).toMap().entrySet().stream()
                .filter(parameter -> isDisplayed(context, parameter.getKey(), parameter.getValue()))
                .map(parameter -> new ScopeItem(
                        parameter.getKey(),
                        messages.formatMessage("filter_" + parameter.getKey()),
                        formatValue(messages, parameter.getKey(), parameter.getValue())))
                .toList();
    }

    private static boolean isDisplayed(PageContext context, String name, String value) {
        return switch (name) {
            case "id" -> true;
            case "cursor" -> false;
            case "group" -> !context.getGroupNames().equals(List.of(value));
            case "account" -> !context.inbox().getAccounts().equals(List.of(value));
            default -> QueryParameters.FILTER_NAMES.contains(name);
        };
    }

    /// Returns `value` unchanged if it is invalid, as a truncated entry of the audit log may be.
    private static String formatValue(Messages messages, String name, String value) {
        try {
            return switch (name) {
                case "state" -> FilterForm.formatState(messages, value);
                case "cause" -> Failure.describeCause(messages, value);
                case "failing", "observed", "conflicts" ->
                    messages.formatMessage("value_"
                            + QueryParameters.of(name, value).findBoolean(name).orElse(true));
                case "since", "until" ->
                    TimeFormats.formatTime(Objects.requireNonNull(
                            QueryParameters.of("since", value).toEventQuery().since()));
                default -> value;
            };
        } catch (HttpStatusException _) {
            return value;
        }
    }
}
