package cauril.webhooks.internal.store.registry;

import static cauril.webhooks.internal.routing.TestRegistry.createApplication;
import static cauril.webhooks.internal.routing.TestRegistry.createObserver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.inbox.DeadJobEvent;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import cauril.webhooks.internal.routing.ClusterRouting;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.NodeRouting;
import cauril.webhooks.internal.routing.Registration;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.store.registry.DeadNoticeStore.Notice;
import cauril.webhooks.internal.store.registry.RegistryStore.DeleteResult;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegistryStoreTest {
    private static final DeclaredObserver PAY = createObserver("shop.Orders.pay", "default", "payment.created");
    private static final DeclaredObserver MAIL = createObserver("shop.Mail.send", "receipts", "payment.succeeded");

    private final TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();
    private final DatabaseInspector inspector = DatabaseInspector.of(testDatabase);
    private final StoreFixture fixture = new StoreFixture(testDatabase);

    @AfterEach
    void closeDatabase() throws SQLException {
        fixture.close();
        testDatabase.closeFiles();
    }

    @Test
    void concurrentRegistrationsAreSerialized() throws Exception {
        List<Callable<GroupRegistry>> starts = IntStream.range(0, 4)
                .<Callable<GroupRegistry>>mapToObj(index -> () -> startNode(
                        createApplication("app" + index, List.of(), createObserver("shop.Orders.pay", "app" + index))))
                .toList();

        try (var executor = Executors.newFixedThreadPool(starts.size())) {
            for (Future<GroupRegistry> start : executor.invokeAll(starts)) {
                assertThat(start.get().getRouting().getLocalGroups()).hasSize(1);
            }
        }

        assertThat(readCluster().getState().registrations())
                .extracting(Registration::generation)
                .doesNotHaveDuplicates()
                .hasSize(4);
        assertThat(readCluster().getRoutingTable().getGroups())
                .extracting(Group::id)
                .containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void restartsAndRejectedNodesAddNoRows() {
        GroupRegistry first = startNode(createApplication(PAY, MAIL));
        assertThat(readCluster().getState().registrations())
                .containsExactly(first.getRouting().getRegistration());
        long assignmentCount = inspector.countRows("cauril_observer");

        // The predecessor has crashed, and still counts as live.
        GroupRegistry second = startNode(createApplication(PAY, MAIL));
        removeNode(first);
        NodeRouting routing = fixture.callWithSession(second::refreshRouting);
        assertThatThrownBy(() -> startNode(createApplication(createObserver("other.Ledger.add", "default"))))
                .isInstanceOf(ConfigurationException.class);

        assertThat(fixture.callWithSession(second::refreshRouting)).isSameAs(routing);
        assertThat(inspector.countRows("cauril_observer")).isEqualTo(assignmentCount);
        assertThat(inspector.countRows("cauril_registration")).isOne();
        assertThat(inspector.countRows("cauril_node")).isOne();
    }

    @Test
    void resumedNodeRestoresItsRegistration() {
        GroupRegistry oldNode = startNode(createApplication(PAY, MAIL));
        Registration registration = oldNode.getRouting().getRegistration();
        removeNode(oldNode);
        startNode(createApplication(PAY));
        assertThat(getGroup("receipts").typeCodes()).isEmpty();

        testDatabase.executeStatements("INSERT INTO cauril_node (id, heartbeat, name) SELECT " + registration.nodeId()
                + ", heartbeat, name FROM cauril_node");
        fixture.callWithSession(oldNode::refreshRouting);

        assertThat(getGroup("receipts").typeCodes()).isEqualTo(MAIL.typeCodes());
        assertThat(readCluster().getState().registrations()).hasSize(2).startsWith(registration);
    }

    @Test
    void groupIsDeletedOnlyWhenUnusedAndItsNameGetsNewId() {
        ApplicationDeclaration shop =
                createApplication(null, List.of(new DeclaredGroup("receipts", "default", false, 1)), PAY, MAIL);
        startNode(shop);
        int oldId = getGroup("receipts").id();
        assertThat(deleteGroup(oldId)).isEqualTo(new DeleteResult.HasLiveNodes(1));

        testDatabase.executeStatements("UPDATE cauril_node SET heartbeat = heartbeat - 10001");
        assertThat(readCluster().getRunnableTypes()).isEmpty();
        assertThat(deleteGroup(Group.DEFAULT_ID)).isEqualTo(new DeleteResult.HasDependents(List.of("receipts")));
        assertThat(deleteGroup(oldId)).isEqualTo(new DeleteResult.Deleted());
        assertThat(readCluster().getRoutingTable().findGroup("receipts")).isEmpty();

        startNode(shop);
        assertThat(getGroup("receipts"))
                .isEqualTo(new Group(
                        oldId + 1, "receipts", "default", Group.DEFAULT_ID, false, 1, MAIL.typeCodes(), false));
    }

    @Test
    void deadNoticeExistsOnlyWhileObservedAndHasOneLeaseHolder() {
        ApplicationDeclaration shop = createApplication(PAY);
        GroupRegistry unobserving = startNode(shop);
        fixture.storeEvents(StoreFixture.createPaymentEvent("evt\\1", "pay_1", 1));
        testDatabase.executeStatements(
                "UPDATE cauril_job SET state = 'dead', due = NULL, attempts = 3, cause = 'Timeout'");
        insertNotice();
        assertThat(inspector.countRows("cauril_dead_notice")).isZero();

        GroupRegistry observing =
                startNode(new ApplicationDeclaration("default", false, shop.groups(), shop.observers(), true, true));
        insertNotice();
        insertNotice();
        Notice expired = leaseNotice(Duration.ZERO).orElseThrow();
        Notice current = leaseNotice(Duration.ofHours(1)).orElseThrow();

        assertThat(current.event())
                .isEqualTo(new DeadJobEvent("evt\\1", "default", "payment.created", "default", "Timeout"));
        fixture.runWithSession(session -> DeadNoticeStore.postponeNotice(session, expired, Duration.ZERO));
        assertThat(leaseNotice(Duration.ZERO)).isEmpty();
        assertThat(deleteNotice(expired)).isFalse();
        assertThat(deleteNotice(current)).isTrue();

        insertNotice();
        removeNode(unobserving);
        removeNode(observing);
        startNode(shop);
        assertThat(inspector.countRows("cauril_dead_notice")).isZero();
    }

    private GroupRegistry startNode(ApplicationDeclaration declaration) {
        NodeIdentity identity = new NodeIdentity("test");
        GroupRegistry registry = new GroupRegistry(identity, declaration);
        Unchecked.run(() -> fixture.database.runWithSession(
                session -> registry.registerNode(session, new NodeRegistry(identity)::sendHeartbeat)));
        return registry;
    }

    private void removeNode(GroupRegistry registry) {
        testDatabase.executeStatements("DELETE FROM cauril_node WHERE id = "
                + registry.getRouting().getRegistration().nodeId());
    }

    private ClusterRouting readCluster() {
        return fixture.callWithSession(RegistryStore::readCluster);
    }

    private Group getGroup(String name) {
        return readCluster().getRoutingTable().findGroup(name).orElseThrow();
    }

    private DeleteResult deleteGroup(int groupId) {
        return fixture.callWithSession(
                session -> session.callInTransaction(_ -> RegistryStore.deleteGroup(session, groupId)));
    }

    private void insertNotice() {
        long seq = testDatabase.queryLong("SELECT seq FROM cauril_job");
        fixture.runWithSession(session -> DeadNoticeStore.insertNotice(session, seq, Group.DEFAULT_ID));
    }

    private Optional<Notice> leaseNotice(Duration duration) {
        return fixture.callWithSession(
                session -> DeadNoticeStore.leaseNextNotice(session, Set.of(Group.DEFAULT_ID), duration));
    }

    private boolean deleteNotice(Notice notice) {
        return fixture.callWithSession(session -> DeadNoticeStore.deleteNotice(session, notice));
    }
}
