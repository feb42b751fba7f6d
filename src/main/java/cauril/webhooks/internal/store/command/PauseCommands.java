package cauril.webhooks.internal.store.command;

import static cauril.webhooks.internal.store.model.Pause.ALL_TYPES;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventFinder;
import cauril.webhooks.internal.store.search.RelatedIds;
import cauril.webhooks.internal.store.search.SeqRange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Changes the table `cauril_pause`, which each node reads once per second.
///
/// Letter case is ignored in groups and documented types, and `payment.*` stands for the documented types with that
/// prefix. A command that would change nothing is not recorded.
public final class PauseCommands {
    private static final String WILDCARD_SUFFIX = ".*";

    private static final List<String> DOCUMENTED_TYPES = IntStream.range(0, TypeCodes.COUNT)
            .mapToObj(TypeCodes::findType)
            .flatMap(Optional::stream)
            .toList();

    private PauseCommands() {}

    /// Returns the version of the active `pauses`, for [#resumeProcessing].
    public static String computeVersion(List<Pause> pauses) {
        return Versions.computeVersion(pauses);
    }

    /// Returns the pauses, with exact names, for which `pause` stands.
    ///
    /// @throws InboxException if its group or type is unknown
    public static List<Pause> resolvePause(SqlSession session, Pause pause) throws SQLException {
        return resolvePause(session, ClusterState.read(session), pause);
    }

    /// Adds `pause`, and returns the active pauses.
    ///
    /// @throws InboxException if its group or type is unknown
    public static List<Pause> pauseProcessing(SqlSession session, Pause pause, Operator operator) throws SQLException {
        return AdminLock.callWithLock(session, _ -> {
            ClusterState cluster = ClusterState.read(session);
            List<Pause> newPauses = resolvePause(session, cluster, pause).stream()
                    .filter(scope -> !cluster.pauses().contains(scope))
                    .toList();
            session.executeBatch(
                    "INSERT INTO cauril_pause (type, group_id) VALUES (?, ?)", toParameterRows(cluster, newPauses));
            return recordChange(
                    session, cluster, newPauses, createEntry(cluster, operator, Action.Kind.PAUSE, pause, newPauses));
        });
    }

    /// Ends the pauses that `pause` covers, and returns the remaining ones.
    ///
    /// @param version from [#computeVersion], or null for no precondition
    /// @throws InboxException if its group or type is unknown, a wider pause covers it, or the version differs
    public static List<Pause> resumeProcessing(
            SqlSession session, Pause pause, Operator operator, @Nullable String version) throws SQLException {
        return AdminLock.callWithLock(session, _ -> {
            ClusterState cluster = ClusterState.read(session);
            Versions.verifyVersion(version, computeVersion(cluster.pauses()));
            List<Pause> scopes = resolvePause(session, cluster, pause);
            for (Pause scope : scopes) {
                if (cluster.pauses().stream().anyMatch(active -> active.covers(scope) && !active.equals(scope))) {
                    throw new InboxException(Reason.ALL_PAUSED);
                }
            }
            List<Pause> endedPauses = cluster.pauses().stream()
                    .filter(active -> scopes.stream().anyMatch(scope -> scope.covers(active)))
                    .toList();
            session.executeBatch(
                    "DELETE FROM cauril_pause WHERE type = ? AND group_id = ?", toParameterRows(cluster, endedPauses));
            return recordChange(
                    session, cluster, endedPauses, createEntry(cluster, operator, Action.Kind.RESUME, pause, scopes));
        });
    }

    private static List<Pause> recordChange(
            SqlSession session, ClusterState cluster, List<Pause> changedPauses, ActionLog.Entry entry)
            throws SQLException {
        if (changedPauses.isEmpty()) {
            return cluster.pauses();
        }
        ActionLog.addEntry(session, entry, null);
        return ClusterState.read(session).pauses();
    }

    private static ActionLog.Entry createEntry(
            ClusterState cluster, Operator operator, Action.Kind kind, Pause pause, List<Pause> scopes) {
        Pause recorded = scopes.size() == 1 ? scopes.getFirst() : pause;
        return new ActionLog.Entry(
                operator, kind, getTypeKey(recorded), cluster.getGroupId(getGroupName(cluster, pause)));
    }

    private static List<Pause> resolvePause(SqlSession session, ClusterState cluster, Pause pause) throws SQLException {
        String groupName = getGroupName(cluster, pause);
        String type = pause.type();
        return type == null
                ? List.of(new Pause(groupName, null))
                : resolveType(session, cluster, type).stream()
                        .map(exactType -> new Pause(groupName, exactType))
                        .toList();
    }

    private static List<String> resolveType(SqlSession session, ClusterState cluster, String type) throws SQLException {
        String lowerCaseType = type.toLowerCase(Locale.ROOT);
        List<String> types = new ArrayList<>(DOCUMENTED_TYPES.stream()
                .filter(documented -> type.endsWith(WILDCARD_SUFFIX)
                        ? documented.startsWith(lowerCaseType.substring(0, lowerCaseType.length() - 1))
                        : documented.equals(lowerCaseType))
                .toList());
        if (!types.contains(type)
                && (cluster.pauses().stream().anyMatch(active -> type.equals(active.type()))
                        || isStored(session, cluster, type))) {
            types.add(type);
        }
        if (types.isEmpty()) {
            throw new InboxException(Reason.NO_SUCH_TYPE, type, String.join(", ", DOCUMENTED_TYPES));
        }
        return types;
    }

    private static boolean isStored(SqlSession session, ClusterState cluster, String type) throws SQLException {
        return RelatedIds.isValidId(type)
                && !new EventFinder(session, cluster, EventQuery.all().withType(type))
                        .findSeqs(SeqRange.ALL, SeqRange.Order.NEWEST_FIRST, 1)
                        .isEmpty();
    }

    private static List<@Nullable Object[]> toParameterRows(ClusterState cluster, List<Pause> pauses) {
        return pauses.stream()
                .map(pause -> SqlSession.toParameters(
                        TextColumnCodec.encode(getTypeKey(pause)), cluster.getGroupId(pause.group())))
                .toList();
    }

    private static String getTypeKey(Pause pause) {
        return Objects.requireNonNullElse(pause.type(), ALL_TYPES);
    }

    private static @Nullable String getGroupName(ClusterState cluster, Pause pause) {
        return pause.group() == null
                ? null
                : cluster.getGroup(pause.group().toLowerCase(Locale.ROOT)).name();
    }
}
