package cauril.webhooks.internal.routing;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The groups and observers of the application that is deployed on a node.
///
/// @param name the value of `cauril.webhook.default-group`
/// @param nameConfigured false if that setting is absent
/// @param runsJobs false if the node has no workers
/// @param observesDeadJobs whether the application has an observer of `DeadJobEvent`
public record ApplicationDeclaration(
        String name,
        boolean nameConfigured,
        List<DeclaredGroup> groups,
        List<DeclaredObserver> observers,
        boolean runsJobs,
        boolean observesDeadJobs) {

    /// The attributes of `ObserverGroup`.
    public record DeclaredGroup(String name, @Nullable String after, boolean transactional, int batchSize) {}

    /// An observer method.
    ///
    /// @param name the bean class, the method and the observed class, such as `com.example.Orders.add(RefundEvent)`
    public record DeclaredObserver(String name, String groupName, Set<Integer> typeCodes) {}

    public Optional<DeclaredGroup> findGroup(String groupName) {
        return groups.stream().filter(group -> group.name().equals(groupName)).findFirst();
    }
}
