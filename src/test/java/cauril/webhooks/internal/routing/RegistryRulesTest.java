package cauril.webhooks.internal.routing;

import static cauril.webhooks.internal.routing.TestRegistry.createApplication;
import static cauril.webhooks.internal.routing.TestRegistry.createObserver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RegistryRulesTest {
    private static final int PAYMENT = TypeCodes.toCode("payment.succeeded");
    private static final int REFUND = TypeCodes.toCode("refund.succeeded");
    private static final JobType DEFAULT_PAYMENT = new JobType(Group.DEFAULT_ID, PAYMENT);
    private static final JobType DEFAULT_REFUND = new JobType(Group.DEFAULT_ID, REFUND);
    private static final DeclaredObserver PAY = createObserver("shop.Orders.pay", "default", "payment.succeeded");
    private static final DeclaredObserver ADD_REFUND =
            createObserver("shop.Orders.addRefund", "default", "refund.succeeded");
    private static final DeclaredObserver MAIL = createObserver("shop.Mail.send", "default", "payment.succeeded");
    private static final DeclaredObserver MOVED_MAIL =
            createObserver("shop.Mail.send", "receipts", "payment.succeeded");

    private final TestRegistry registry = new TestRegistry();

    @Test
    void newTypeOutlastsItsNodeAndIsNotClaimedByOldNode() {
        long oldNode = registry.startNode(createApplication(PAY));
        assertThat(getTypeCodes("default")).containsExactly(PAYMENT);

        registry.stopNode(registry.startNode(createApplication(PAY, ADD_REFUND)));

        assertThat(getTypeCodes("default")).containsExactlyInAnyOrder(PAYMENT, REFUND);
        assertThat(getClaimableTypes(oldNode)).containsExactly(DEFAULT_PAYMENT);
        assertThat(registry.getCluster().getRunnableTypes()).containsExactly(DEFAULT_PAYMENT);
    }

    @Test
    void removedTypeAndGroupStayWhileOldNodeIsLive() {
        long oldNode = registry.startNode(createApplication(PAY, ADD_REFUND, MOVED_MAIL));
        long newNode = registry.startNode(createApplication(PAY));
        assertThat(getTypeCodes("default")).contains(REFUND);
        assertThat(getTypeCodes("receipts")).containsExactly(PAYMENT);

        registry.stopNode(oldNode);
        registry.stopNode(newNode);

        assertThat(getTypeCodes("default")).containsExactly(PAYMENT);
        assertThat(getTypeCodes("receipts")).isEmpty();
    }

    @Test
    void oldObserverOfAllTypesLeavesJobToNewObserver() {
        DeclaredObserver audit = createObserver("shop.Audit.record", "default");
        long oldNode = registry.startNode(createApplication(audit));
        long newNode = registry.startNode(createApplication(audit, ADD_REFUND));
        assertThat(getClaimableTypes(oldNode)).contains(DEFAULT_PAYMENT).doesNotContain(DEFAULT_REFUND);

        registry.stopNode(newNode);

        assertThat(getClaimableTypes(oldNode)).doesNotContain(DEFAULT_REFUND);
        assertThat(registry.getRouting(oldNode).selectObservers(DEFAULT_REFUND, RoutedGroups.parse(",1@2,")))
                .isEmpty();
    }

    @Test
    void renameStallsNoJobWhenNewNodeStops() {
        long oldNode = registry.startNode(createApplication(PAY));
        long newNode = registry.startNode(
                createApplication(createObserver("shop.Orders.markPaid", "default", "payment.succeeded")));
        assertThat(getClaimableTypes(oldNode)).isEmpty();
        assertThat(selectNames(newNode, DEFAULT_PAYMENT, ",1@2,")).containsExactly("shop.Orders.markPaid(CaurilEvent)");

        registry.stopNode(newNode);

        assertThat(getClaimableTypes(oldNode)).containsExactly(DEFAULT_PAYMENT);
    }

    @Test
    void renamedMethodKeepsItsHistoryAndUnrelatedMethodHasNone() {
        registry.startNode(createApplication(PAY, MAIL));
        registry.stopNode(registry.startNode(createApplication(PAY, MOVED_MAIL)));
        DeclaredObserver renamed = createObserver("shop.Mail.sendReceipt", "receipts", "payment.succeeded");
        DeclaredObserver unrelated = createObserver("shop.Facts.add", "analytics", "payment.succeeded");

        long node = registry.startNode(createApplication(PAY, renamed, unrelated));

        // The event was stored before the move, and both later groups were backfilled.
        String routedText = ",1@2,2@4,3@4,";
        assertThat(selectNames(node, DEFAULT_PAYMENT, routedText))
                .containsExactlyInAnyOrder(PAY.name(), renamed.name());
        assertThat(selectNames(node, new JobType(2, PAYMENT), routedText)).isEmpty();
        assertThat(selectNames(node, new JobType(3, PAYMENT), routedText)).containsExactly(unrelated.name());
    }

    @Test
    void resumedNodeKeepsItsStartOrder() {
        long oldNode = registry.startNode(createApplication(PAY, ADD_REFUND));
        registry.stopNode(oldNode);
        long newNode = registry.startNode(createApplication(PAY, MAIL));

        registry.resumeNode(oldNode);

        assertThat(getClaimableTypes(oldNode)).containsExactly(DEFAULT_REFUND);
        assertThat(getClaimableTypes(newNode)).containsExactly(DEFAULT_PAYMENT);
        assertThat(getTypeCodes("default")).contains(REFUND);
    }

    @Test
    void jobNewerThanSnapshotIsNotRun() {
        NodeRouting snapshot = registry.getRouting(registry.startNode(createApplication(PAY, MAIL)));
        registry.startNode(createApplication(PAY, MOVED_MAIL));

        assertThat(snapshot.selectObservers(DEFAULT_PAYMENT, registry.routeEvent(PAYMENT)))
                .isEmpty();
    }

    @Test
    void formerGroupHasTransactionIfLocalObserverExpectsOne() {
        long oldNode = registry.startNode(createApplication(PAY, MAIL));
        long newNode = registry.startNode(
                createApplication(null, List.of(new DeclaredGroup("receipts", "default", false, 1)), PAY, MOVED_MAIL));

        assertThat(registry.getRouting(oldNode).getLocalGroups())
                .extracting(Group::transactional)
                .containsExactly(true, true);
        assertThat(registry.getRouting(newNode).getLocalGroups())
                .extracting(Group::transactional)
                .containsExactly(true, false);
    }

    @Test
    void jobFromBeforeMigrationRunsEveryObserverOnce() {
        registry.hasEvents = true;
        long node = registry.startNode(createApplication(PAY, MOVED_MAIL));
        JobType receipts = new JobType(registry.getGroup("receipts").id(), PAYMENT);

        assertThat(selectNames(node, DEFAULT_PAYMENT, ",1@1,2@2,")).containsExactlyInAnyOrder(PAY.name(), MAIL.name());
        assertThat(selectNames(node, receipts, ",1@1,2@2,")).isEmpty();
        assertThat(selectNames(node, DEFAULT_PAYMENT, ",1@0,")).containsExactlyInAnyOrder(PAY.name(), MAIL.name());
        assertThat(selectNames(node, receipts, ",1@0,2@2,")).containsExactly(MAIL.name());
        assertThat(selectNames(node, DEFAULT_PAYMENT, ",1@0,2@2,")).containsExactly(PAY.name());
    }

    @Test
    void initialGroupKeepsItsTypesOnlyIfEventsExist() {
        ApplicationDeclaration billing =
                createApplication("billing", List.of(), createObserver("billing.Ledger.add", "billing"));
        TestRegistry migrated = new TestRegistry();
        migrated.hasEvents = true;

        registry.startNode(billing);
        migrated.startNode(billing);

        assertThat(getTypeCodes("default")).isEmpty();
        assertThat(migrated.getGroup("default").typeCodes()).isEqualTo(TestRegistry.ALL_TYPE_CODES);
    }

    @Test
    void secondApplicationNeedsItsOwnDefaultGroup() {
        registry.stopNode(registry.startNode(createApplication(PAY)));
        DeclaredObserver other = createObserver("billing.Ledger.add", "default");

        assertRejected(createApplication(other), "[shop]", "[billing]", "cauril.webhook.default-group=default");

        registry.startNode(createApplication("default", List.of(), other));
        registry.startNode(createApplication(other));
        assertRejected(createApplication(PAY), "cauril.webhook.default-group");
    }

    @Test
    void programWithOnlyNamedGroupsDoesNotReplaceAnother() {
        registry.stopNode(registry.startNode(createApplication(PAY, MOVED_MAIL)));

        long analytics = registry.startNode(createApplication(createObserver("reports.Facts.add", "analytics")));

        assertThat(getTypeCodes("default")).containsExactly(PAYMENT);
        assertThat(registry.getRouting(analytics).getLocalGroups())
                .extracting(Group::name)
                .containsExactly("analytics");
        assertRejected(
                createApplication(createObserver("other.Mail.send", "receipts")), "cauril.webhook.default-group");
    }

    @Test
    void groupBelongsToOneApplication() {
        registry.startNode(createApplication(MOVED_MAIL));

        assertRejected(
                createApplication("billing", List.of(), MOVED_MAIL), "The group receipts belongs to", "another name");
    }

    @Test
    void afterNeedsKnownGroupAndNoCycle() {
        DeclaredObserver ledger = createObserver("billing.Ledger.add", "billing");
        ApplicationDeclaration billing =
                createApplication("billing", List.of(new DeclaredGroup("billing", "receipts", true, 1)), ledger);
        assertRejected(billing, "after = \"receipts\", which is not a known group");

        registry.startNode(createApplication(MOVED_MAIL));
        registry.startNode(billing);

        assertThat(registry.getGroup("billing").afterId())
                .isEqualTo(registry.getGroup("receipts").id());
        assertRejected(
                createApplication(null, List.of(new DeclaredGroup("receipts", "billing", true, 1)), MOVED_MAIL),
                "receipts after billing after receipts");
        assertRejected(
                createApplication(null, List.of(new DeclaredGroup("receipts", "receipts", true, 1)), MOVED_MAIL),
                "cycle: receipts after receipts");
    }

    @Test
    void nodeWithoutWorkersRegistersTypesButRunsNone() {
        ApplicationDeclaration shop = createApplication(PAY);

        registry.startNode(new ApplicationDeclaration("default", false, shop.groups(), shop.observers(), false, false));

        assertThat(getTypeCodes("default")).containsExactly(PAYMENT);
        assertThat(registry.getCluster().getRunnableTypes()).isEmpty();
    }

    private Set<Integer> getTypeCodes(String groupName) {
        return registry.getGroup(groupName).typeCodes();
    }

    private Set<JobType> getClaimableTypes(long nodeId) {
        return registry.getRouting(nodeId).getClaimableTypes();
    }

    private Set<String> selectNames(long nodeId, JobType jobType, String routedText) {
        return registry.getRouting(nodeId)
                .selectObservers(jobType, RoutedGroups.parse(routedText))
                .orElseThrow()
                .observerNames();
    }

    private void assertRejected(ApplicationDeclaration declaration, String... expectedTexts) {
        assertThatThrownBy(() -> registry.startNode(declaration))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(expectedTexts);
    }
}
