package cauril.webhooks.internal.admin.service;

import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventEntity;
import cauril.webhooks.internal.store.search.EventSegments;
import cauril.webhooks.internal.store.search.EventSummaries;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Resolves the account names and event ids that a caller supplies to stored events.
record EventResolver(InboxDatabase database) {
    /// A query or command for the event `seq`.
    @FunctionalInterface
    interface EventCall<T> {
        T call(SqlSession session, long seq) throws SQLException;
    }

    /// Returns a function that runs `call` for `target`, or fails with `NO_SUCH_EVENT`.
    <T> SqlFunction<T> bindEvent(EventTarget target, EventCall<T> call) {
        validateAccount(target.account());
        return session -> call.call(
                session,
                findSeq(session, target).orElseThrow(() -> new InboxException(Reason.NO_SUCH_EVENT, target.id())));
    }

    /// Fails with `AMBIGUOUS_ID` if `target` has no account, and several accounts have its id.
    Optional<Long> findSeq(SqlSession session, EventTarget target) throws SQLException {
        List<EventEntity> matches = findEntities(session, target.id()).stream()
                .filter(event -> target.account() == null || event.getAccount().equals(target.account()))
                .toList();
        if (matches.size() > 1) {
            String accounts =
                    matches.stream().map(EventEntity::getAccount).sorted().collect(Collectors.joining(", "));
            throw new InboxException(Reason.AMBIGUOUS_ID, target.id(), accounts);
        }
        return matches.stream().findFirst().map(EventEntity::getSeq);
    }

    /// Returns the events with `id` in all accounts.
    List<EventSummary> findSummaries(SqlSession session, String id) throws SQLException {
        List<Long> seqs =
                findEntities(session, id).stream().map(EventEntity::getSeq).toList();
        return EventSummaries.loadSummaries(session, ClusterState.read(session), seqs);
    }

    /// Accepts an account that is no longer configured, if it has stored events.
    void validateAccount(@Nullable String account) {
        List<String> configuredAccounts = database.getNode().accounts().listNames();
        if (account != null
                && !configuredAccounts.contains(account)
                && !database.runQuery(EventSegments::findAccounts).contains(account)) {
            throw new InboxException(Reason.NO_SUCH_ACCOUNT, account, String.join(", ", configuredAccounts));
        }
    }

    private List<EventEntity> findEntities(SqlSession session, String id) throws SQLException {
        return database.getNode().eventRepository().findEvents(session, id);
    }
}
