package cauril.webhooks.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Runs random deployments, moves, renames, rollbacks, crashes and backfills. A job runs at any later time on any
/// node that may claim it, as a retry or the replay of a dead job does.
class RoutingPropertiesTest {
    private static final int SEED_COUNT = 200;
    private static final int STEP_COUNT = 80;
    private static final int INITIAL_OBSERVER_COUNT = 3;
    private static final List<String> GROUP_NAMES = List.of("shop", "receipts", "analytics");
    private static final List<String> TYPES = List.of("payment.succeeded", "refund.succeeded");

    @Test
    void everyObserverRunsExactlyOncePerEvent() {
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            new Simulation(seed).runAndVerify();
        }
    }

    private static final class StoredEvent {
        final int typeCode;

        /// The observers of the most recently started node when the event was stored.
        final List<DeclaredObserver> expectedObservers;

        final List<Integer> unfinishedGroupIds = new ArrayList<>();
        final Map<String, Integer> runCounts = new HashMap<>();
        RoutedGroups routed;

        StoredEvent(int typeCode, List<DeclaredObserver> expectedObservers, RoutedGroups routed) {
            this.typeCode = typeCode;
            this.expectedObservers = expectedObservers;
            this.routed = routed;
            routed.entries().forEach(entry -> unfinishedGroupIds.add(entry.groupId()));
        }
    }

    private static final class Simulation {
        private final int seed;

        /// Such a run resumes no node, because a rename is detected only against the current registrations.
        private final boolean renamesClasses;

        private final Random random;
        private final TestRegistry registry = new TestRegistry();

        /// The snapshot of each live node, which can be outdated.
        private final Map<Long, NodeRouting> snapshots = new HashMap<>();

        private final List<Long> stoppedNodeIds = new ArrayList<>();
        private final List<StoredEvent> events = new ArrayList<>();
        private int observerCount = INITIAL_OBSERVER_COUNT;
        private List<DeclaredObserver> latestObservers = List.of();

        Simulation(int seed) {
            this.seed = seed;
            this.renamesClasses = seed % 2 == 1;
            this.random = new Random(seed);
        }

        void runAndVerify() {
            startNode();
            for (int step = 0; step < STEP_COUNT; step++) {
                switch (random.nextInt(12)) {
                    case 0 -> startNode();
                    case 1 -> pickElement(List.copyOf(snapshots.keySet())).ifPresent(this::stopNode);
                    case 2 -> pickElement(stoppedNodeIds).ifPresent(this::resumeNode);
                    case 3, 4, 5 -> storeEvent();
                    case 6 -> backfillGroup(GROUP_NAMES.get(random.nextInt(GROUP_NAMES.size())));
                    case 7 -> pickElement(List.copyOf(snapshots.keySet())).ifPresent(this::refreshNode);
                    default -> pickElement(events).ifPresent(this::runRandomJob);
                }
            }
            NodeRouting lastNode = registry.getRouting(startNode());
            GROUP_NAMES.forEach(this::backfillGroup);
            for (StoredEvent event : events) {
                List.copyOf(event.unfinishedGroupIds).forEach(groupId -> runJob(event, groupId, lastNode));
                assertThat(event.unfinishedGroupIds)
                        .as("unfinished jobs with seed %s", seed)
                        .isEmpty();
                assertThat(event.runCounts.values())
                        .as("run counts with seed %s", seed)
                        .allMatch(count -> count == 1);
                assertThat(event.runCounts.keySet())
                        .as("observers that ran with seed %s", seed)
                        .containsAll(event.expectedObservers.stream()
                                .filter(observer -> observer.typeCodes().contains(event.typeCode))
                                .map(observer ->
                                        ObserverName.parse(observer.name()).methodName())
                                .toList());
            }
        }

        /// The new version may add an observer, and moves some. A move to an earlier group is a rollback.
        private long startNode() {
            observerCount += random.nextInt(2);
            latestObservers = IntStream.range(0, observerCount)
                    .mapToObj(this::createObserver)
                    .toList();
            long nodeId = registry.startNode(TestRegistry.createApplication(
                    "shop", List.of(), latestObservers.toArray(DeclaredObserver[]::new)));
            refreshNode(nodeId);
            return nodeId;
        }

        private DeclaredObserver createObserver(int index) {
            if (index < latestObservers.size() && random.nextBoolean()) {
                return latestObservers.get(index);
            }
            String[] types = index % 3 == 2 ? new String[0] : new String[] {TYPES.get(index % 3)};
            return TestRegistry.createObserver(
                    "shop.Orders" + (renamesClasses ? random.nextInt(3) : "") + ".method" + index,
                    pickElement(GROUP_NAMES).orElseThrow(),
                    types);
        }

        private void stopNode(long nodeId) {
            registry.stopNode(nodeId);
            snapshots.remove(nodeId);
            if (!renamesClasses) {
                stoppedNodeIds.add(nodeId);
            }
        }

        private void resumeNode(long nodeId) {
            stoppedNodeIds.remove(Long.valueOf(nodeId));
            registry.resumeNode(nodeId);
            refreshNode(nodeId);
        }

        private void refreshNode(long nodeId) {
            snapshots.put(nodeId, registry.getRouting(nodeId));
        }

        private void storeEvent() {
            int typeCode = TypeCodes.toCode(pickElement(TYPES).orElseThrow());
            events.add(new StoredEvent(typeCode, latestObservers, registry.routeEvent(typeCode)));
        }

        private void backfillGroup(String name) {
            registry.getCluster().getRoutingTable().findGroup(name).ifPresent(group -> {
                for (StoredEvent event : events) {
                    if (group.typeCodes().contains(event.typeCode) && !event.routed.containsGroup(group.id())) {
                        event.routed =
                                event.routed.withEntry(new RoutedGroups.Entry(group.id(), registry.state.generation()));
                        event.unfinishedGroupIds.add(group.id());
                    }
                }
            });
        }

        private void runRandomJob(StoredEvent event) {
            pickElement(event.unfinishedGroupIds)
                    .ifPresent(groupId -> pickElement(List.copyOf(snapshots.values()))
                            .ifPresent(node -> runJob(event, groupId, node)));
        }

        private void runJob(StoredEvent event, int groupId, NodeRouting node) {
            node.selectObservers(new JobType(groupId, event.typeCode), event.routed)
                    .ifPresent(selection -> {
                        selection
                                .observerNames()
                                .forEach(name -> event.runCounts.merge(
                                        ObserverName.parse(name).methodName(), 1, Integer::sum));
                        event.unfinishedGroupIds.remove(Integer.valueOf(groupId));
                    });
        }

        private <T> Optional<T> pickElement(List<T> elements) {
            return elements.isEmpty() ? Optional.empty() : Optional.of(elements.get(random.nextInt(elements.size())));
        }
    }
}
