package cauril.webhooks.internal.observer;

import cauril.webhooks.ObserverGroup;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.Names;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import cauril.webhooks.internal.routing.Group;
import jakarta.enterprise.event.TransactionPhase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Builds the application's declaration from its observers, and validates what does not depend on the registry.
public final class DeclarationReader {
    private static final int MAX_BATCH_SIZE = 1000;

    private final Settings settings;
    private final List<ObserverInfo> infos;
    private final Map<String, DeclaredGroup> groupsByName = new TreeMap<>();
    private final Map<String, String> firstObserverByGroupName = new HashMap<>();
    private final Map<String, DeclaredObserver> observersByName = new TreeMap<>();
    private final List<String> errors = new ArrayList<>();

    private DeclarationReader(Settings settings, List<ObserverInfo> infos) {
        this.settings = settings;
        this.infos = infos.stream()
                .sorted(Comparator.comparing(ObserverInfo::getRegistryName))
                .toList();
    }

    /// Returns the groups and observers of the application.
    ///
    /// @throws ConfigurationException that lists every invalid group
    public static ApplicationDeclaration readDeclaration(ObserverDiscoveryExtension discovery, Settings settings) {
        DeclarationReader reader = new DeclarationReader(settings, discovery.getJobObservers());
        reader.infos.forEach(reader::addObserver);
        reader.checkGroupSettings();
        ConfigurationException.throwIfAny(reader.errors.stream().distinct().toList());
        return new ApplicationDeclaration(
                settings.defaultGroup().name(),
                settings.defaultGroup().explicit(),
                List.copyOf(reader.groupsByName.values()),
                List.copyOf(reader.observersByName.values()),
                settings.dispatch().workerCount() > 0,
                !discovery.getDeadJobObservers().isEmpty());
    }

    private void addObserver(ObserverInfo info) {
        DeclaredGroup group = readGroup(info);
        checkAttributes(info, group);
        String firstObserver = firstObserverByGroupName.computeIfAbsent(group.name(), _ -> info.getName());
        DeclaredGroup firstGroup = groupsByName.computeIfAbsent(group.name(), _ -> group);
        if (!firstGroup.equals(group)) {
            errors.add("The group " + group.name() + " has conflicting attributes: " + firstObserver + " has "
                    + formatAttributes(firstGroup) + ", and " + info.getName() + " has " + formatAttributes(group)
                    + ". Give both the same @ObserverGroup, or use two groups.");
        }
        DeclaredObserver observer = new DeclaredObserver(info.getRegistryName(), group.name(), info.getTypeCodes());
        if (!observersByName.computeIfAbsent(observer.name(), _ -> observer).equals(observer)) {
            errors.add(observer.name() + " is overloaded for one event class in two groups, so the registry cannot"
                    + " distinguish the methods. Rename one of them.");
        }
    }

    private DeclaredGroup readGroup(ObserverInfo info) {
        String name = getGroupName(info);
        return info.findGroupAnnotation()
                .map(annotation -> new DeclaredGroup(
                        name,
                        resolveAfter(annotation.after(), name),
                        annotation.transactional(),
                        annotation.batchSize()))
                .orElseGet(() -> new DeclaredGroup(name, null, true, 1));
    }

    private String getGroupName(ObserverInfo info) {
        return info.findGroupAnnotation()
                .map(ObserverGroup::value)
                .filter(name -> !name.equals(Group.DEFAULT_NAME))
                .orElse(settings.defaultGroup().name());
    }

    /// `default` means this application's default group, so that setting `default-group` does not remove a
    /// dependency. If that group has no observers or is the dependent one, it means the group of that name.
    private @Nullable String resolveAfter(String after, String groupName) {
        String defaultName = settings.defaultGroup().name();
        if (after.equals(Group.DEFAULT_NAME)
                && !groupName.equals(defaultName)
                && infos.stream().map(this::getGroupName).anyMatch(defaultName::equals)) {
            return defaultName;
        }
        return after.isEmpty() ? null : after;
    }

    private void checkAttributes(ObserverInfo info, DeclaredGroup group) {
        String prefix = info.getName() + " has ";
        if (!Names.isValid(group.name())) {
            errors.add(prefix + "the group name \"" + group.name() + "\". A name has " + Names.FORMAT + ".");
        }
        if (group.batchSize() < 1 || group.batchSize() > MAX_BATCH_SIZE) {
            errors.add(prefix + "batchSize = " + group.batchSize() + ". Use a value from 1 to " + MAX_BATCH_SIZE + ".");
        } else if (group.batchSize() > 1 && !group.transactional()) {
            errors.add(prefix + "batchSize = " + group.batchSize() + " and transactional = false, but a batch is one"
                    + " transaction. Remove one of the two attributes.");
        }
        TransactionPhase phase = info.observer().getTransactionPhase();
        if (phase != TransactionPhase.IN_PROGRESS && !group.transactional()) {
            errors.add(prefix + "during = " + phase + ", but its group " + group.name() + " has no transaction."
                    + " Remove during, or remove transactional = false.");
        }
    }

    /// A node without observers can share its settings with the nodes that have them.
    private void checkGroupSettings() {
        for (String name : settings.dispatch().groupOverrides().keySet()) {
            if (!groupsByName.isEmpty() && !groupsByName.containsKey(name)) {
                errors.add("cauril.webhook.groups." + name + ".* is set, but no observer is in the group " + name
                        + ". Correct the name, or remove the setting. The groups are: "
                        + String.join(", ", groupsByName.keySet()) + ".");
            }
        }
    }

    private static String formatAttributes(DeclaredGroup group) {
        return "(after = \"" + (group.after() == null ? "" : group.after()) + "\", transactional = "
                + group.transactional() + ", batchSize = " + group.batchSize() + ")";
    }
}
