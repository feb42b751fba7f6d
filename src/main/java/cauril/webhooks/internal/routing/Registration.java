package cauril.webhooks.internal.routing;

import java.util.List;
import java.util.Set;

/// The observers that a node declared when it started.
///
/// @param generation the generation that the registration created, which is the start order of the nodes
public record Registration(
        long nodeId,
        int generation,
        String application,
        List<Observer> observers,
        boolean runsJobs,
        boolean observesDeadJobs) {

    /// An observer method.
    ///
    /// @param groupId the declared group. A later registration can assign the method to another group.
    public record Observer(String name, int groupId, Set<Integer> typeCodes) {}

    /// Whether this is a later start of the program that `other` belongs to. Programs that have only named groups
    /// need no `default-group` setting, so several of them can share the application name `default`.
    boolean supersedes(Registration other) {
        return generation > other.generation
                && application.equals(other.application)
                && (!application.equals(Group.DEFAULT_NAME) || sharesGroupOrObserver(other));
    }

    private boolean sharesGroupOrObserver(Registration other) {
        return observers.stream()
                .anyMatch(own -> other.observers.stream()
                        .anyMatch(theirs -> own.groupId == theirs.groupId || own.name.equals(theirs.name)));
    }
}
