package cauril.webhooks.internal.routing;

import static java.util.stream.Collectors.groupingBy;

import cauril.webhooks.internal.routing.Registration.Observer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/// Finds the observers that a refactoring has given another name, so that they keep their history.
final class RenameDetector {
    /// What a renamed observer has in common with its predecessor, from the strongest evidence to the weakest.
    private static final List<BiFunction<ObserverName, Integer, List<Object>>> MATCH_KEYS = List.of(
            (name, _) -> List.of(name.className(), name.methodName(), name.observedClassName()),
            (name, _) -> List.of(name.methodName(), name.observedClassName()),
            (name, _) -> List.of(name.packageName(), name.className(), name.methodName()),
            (name, groupId) -> List.of(groupId, name.observedClassName()));

    record Rename(Observer from, Observer to) {}

    private RenameDetector() {}

    /// Pairs an observer that only `previous` has with one that only `next` has, if no other one has the same key.
    static List<Rename> findRenames(Registration previous, Registration next) {
        List<Observer> removed = findMissingObservers(previous, next);
        List<Observer> added = findMissingObservers(next, previous);
        List<Rename> renames = new ArrayList<>();
        for (var matchKey : MATCH_KEYS) {
            Map<List<Object>, List<Observer>> addedByKey = groupByKey(added, matchKey);
            groupByKey(removed, matchKey).forEach((key, sources) -> {
                List<Observer> targets = addedByKey.getOrDefault(key, List.of());
                if (sources.size() == 1 && targets.size() == 1) {
                    renames.add(new Rename(sources.getFirst(), targets.getFirst()));
                    removed.removeAll(sources);
                    added.removeAll(targets);
                }
            });
        }
        return renames;
    }

    private static List<Observer> findMissingObservers(Registration source, Registration target) {
        List<Observer> missing = new ArrayList<>(source.observers());
        missing.removeIf(observer ->
                target.observers().stream().anyMatch(other -> other.name().equals(observer.name())));
        return missing;
    }

    private static Map<List<Object>, List<Observer>> groupByKey(
            List<Observer> observers, BiFunction<ObserverName, Integer, List<Object>> matchKey) {
        return observers.stream()
                .collect(groupingBy(
                        observer -> matchKey.apply(ObserverName.parse(observer.name()), observer.groupId())));
    }
}
