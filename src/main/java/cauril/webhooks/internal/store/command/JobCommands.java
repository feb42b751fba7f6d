package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventRow;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Replays, dismisses and erases single events for one operator, and records each command in the [ActionLog].
///
/// A command that is rejected throws an [InboxException] and changes nothing. The id and the account of its
/// [EventTarget] are not used: the caller has resolved them to `seq`.
public final class JobCommands {
    private static final List<Action.Kind> KINDS =
            List.of(Action.Kind.REPLAY, Action.Kind.FORCE_REPLAY, Action.Kind.DISMISS, Action.Kind.ERASE);

    /// A command that an event allows.
    ///
    /// @param group null for the command without a group
    public record AllowedCommand(Action.Kind kind, @Nullable String group) {}

    private final Function<String, Mode> modes;
    private final Operator operator;

    /// @param modes returns the mode of an account
    public JobCommands(Function<String, Mode> modes, Operator operator) {
        this.modes = modes;
        this.operator = operator;
    }

    /// Returns the commands that the event `seq` allows now. It has `FORCE_REPLAY` only where `REPLAY` is rejected.
    public static Set<AllowedCommand> findAllowedCommands(SqlSession session, long seq, Function<String, Mode> modes)
            throws SQLException {
        ClusterState cluster = ClusterState.read(session);
        JobRules rules = new JobRules(cluster, modes);
        EventRow event = EventLoader.loadEvent(session, seq);
        List<Group> groups = cluster.getRoutingTable().getGroups();
        Set<AllowedCommand> commands = new HashSet<>();
        for (Action.Kind kind : KINDS) {
            if (rules.decide(kind, event, Group.NO_ID) instanceof JobRules.Change change) {
                commands.add(new AllowedCommand(change.kind(), null));
            }
            for (Group group : groups) {
                if (kind != Action.Kind.ERASE
                        && rules.decide(kind, event, group.id()) instanceof JobRules.Change change) {
                    commands.add(new AllowedCommand(change.kind(), group.name()));
                }
            }
        }
        return commands;
    }

    /// Makes the selected jobs pending and due immediately, with a new retry schedule.
    ///
    /// @param force whether a done job or event may run again
    public void replayEvent(SqlSession session, long seq, EventTarget target, boolean force) throws SQLException {
        runCommand(session, seq, target, force ? Action.Kind.FORCE_REPLAY : Action.Kind.REPLAY);
    }

    public void dismissEvent(SqlSession session, long seq, EventTarget target) throws SQLException {
        runCommand(session, seq, target, Action.Kind.DISMISS);
    }

    /// Deletes the event's body, its related ids and the error texts of its attempts.
    public void eraseBody(SqlSession session, long seq, EventTarget target) throws SQLException {
        runCommand(session, seq, target, Action.Kind.ERASE);
    }

    private void runCommand(SqlSession session, long seq, EventTarget target, Action.Kind kind) throws SQLException {
        AdminLock.runWithLock(session, _ -> {
            ClusterState cluster = ClusterState.read(session);
            int groupId = kind == Action.Kind.ERASE ? Group.NO_ID : cluster.getGroupId(target.group());
            EventRow event = JobLocker.lockEvents(session, List.of(seq)).getFirst();
            Versions.verifyVersion(
                    target.version(), Versions.computeEventVersion(event, ActionLog.findEventActions(session, seq, 1)));
            JobRules.Change change = switch (new JobRules(cluster, modes).decide(kind, event, groupId)) {
                case JobRules.Change allowed -> allowed;
                case JobRules.Rejection rejection -> throw rejection.toException();
            };
            if (kind == Action.Kind.ERASE) {
                RetentionPass.eraseEventData(session, List.of(seq));
            } else {
                JobWriter writer = new JobWriter(session, cluster);
                writer.addChange(event, change);
                writer.writeChanges();
            }
            ActionLog.addEntry(session, new ActionLog.Entry(operator, change.kind(), event.id(), groupId), seq);
        });
    }
}
