package cauril.webhooks.internal.admin.console;

import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.text.ExternalName;

/// The number of events with one status, and the list of those events. No event is in two of them.
record CountLink(Status status, String label, String hint, long count, String url) {
    /// @param filters further filters of the list
    static CountLink create(Messages messages, Status status, long count, QueryParameters filters) {
        return new CountLink(
                status,
                status.formatText(messages, "tile_"),
                status.formatText(messages, "tile_hint_"),
                count,
                addStatusFilter(filters, status).toUrl("/events"));
    }

    /// @param status `FAILING`, or the status of an `EventState`
    static QueryParameters addStatusFilter(QueryParameters filters, Status status) {
        return status == Status.PENDING || status == Status.FAILING
                ? filters.with("state", "pending").with("failing", status == Status.FAILING)
                : filters.with("state", ExternalName.format(status));
    }
}
