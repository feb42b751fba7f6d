package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.admin.service.InboxService;
import cauril.webhooks.internal.store.report.GroupAvailability;
import java.util.List;
import java.util.Optional;

/// The data that every page and command of one request needs.
///
/// @param query the parameters of the request, with the names and values of the HTTP API
/// @param lastActionNumber the number of the newest entry of the audit log, or 0
record PageContext(
        InboxService inbox,
        Messages messages,
        QueryParameters query,
        List<GroupAvailability> groups,
        List<Pause> pauses,
        long lastActionNumber) {

    static PageContext load(InboxService inbox, AdminExchange exchange) {
        QueryParameters query = FilterForm.toApiQuery(exchange.parseQuery());
        List<Action> actions = inbox.findActions().items();
        return new PageContext(
                inbox,
                Messages.forRequest(exchange.request()),
                query,
                inbox.getGroupAvailability(),
                inbox.getPauses(),
                actions.isEmpty() ? 0 : actions.getFirst().number());
    }

    /// If false, no page mentions groups.
    boolean hasSeveralGroups() {
        return groups.size() > 1;
    }

    /// If false, no page mentions accounts.
    boolean hasSeveralAccounts() {
        return inbox.getAccounts().size() > 1;
    }

    List<String> getGroupNames() {
        return groups.stream().map(GroupAvailability::name).toList();
    }

    Optional<GroupAvailability> findGroup(String name) {
        return groups.stream().filter(group -> group.name().equals(name)).findFirst();
    }

    /// Returns the group that the parameter `group` names, or throws.
    GroupStatus getRequestedGroup() {
        String name = query.getRequired("group");
        return inbox.getGroups().stream()
                .filter(group -> group.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InboxException(
                        InboxException.Reason.NO_SUCH_GROUP, name, String.join(", ", getGroupNames())));
    }

    /// Returns the event that the parameters `id` and `account` select, or throws.
    EventDetails getRequestedEvent() {
        String id = query.getRequired("id");
        return query.findText("account")
                .map(account -> inbox.findEvent(account, id))
                .orElseGet(() -> inbox.findEvent(id))
                .orElseThrow(() -> new InboxException(InboxException.Reason.NO_SUCH_EVENT, id));
    }

    String formatMessage(String key, Object... arguments) {
        return messages.formatMessage(key, arguments);
    }
}
