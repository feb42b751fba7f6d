package cauril.webhooks.internal.store.command;

import static cauril.webhooks.inbox.EventState.DONE;
import static cauril.webhooks.inbox.EventState.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MigratedJobCleanupStoreTest extends AdminStoreTestBase {
    @Test
    void deletesOnlyMigratedJobsThatHaveNoObserverAndHaveNotFailed() {
        insertEvents(
                "default=pending",
                "default=skipped",
                "default=failing",
                "default=dead",
                "default=pending",
                "default=pending");
        int observedTypeCode = TypeCodes.toCode("refund.failed");
        testDatabase.executeStatements(
                "DELETE FROM cauril_registration",
                "UPDATE cauril_event SET routed = ',1@1,' WHERE seq < " + toSeq(6),
                "UPDATE cauril_job SET type_code = " + observedTypeCode + " WHERE seq = " + toSeq(5));

        registerNode("billing", observedTypeCode);
        runBatches(new MigratedJobCleanup()::processBatch);
        assertThat(describeJobs(1)).isEqualTo("default=pending");

        registerNode("default", observedTypeCode);
        runBatches(new MigratedJobCleanup()::processBatch);

        assertThat(IntStream.rangeClosed(1, 6).mapToObj(this::describeJobs))
                .containsExactly("", "", "default=failing", "default=dead", "default=pending", "default=pending");
        assertThat(getDetails(1).state()).isEqualTo(DONE);
        assertThat(getDetails(2).state()).isEqualTo(SKIPPED);
    }

    /// Registers a node that is not live, with one observer in the default group of `application`.
    private void registerNode(String application, int typeCode) {
        var declaration = new ApplicationDeclaration(
                application,
                true,
                List.of(new DeclaredGroup(application, null, true, 1)),
                List.of(new DeclaredObserver("shop.Refunds.record(Failed)", application, Set.of(typeCode))),
                true,
                false);
        runWithSession(session ->
                new GroupRegistry(new NodeIdentity(application), declaration).registerNode(session, _ -> {}));
    }
}
