package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.simulate.SimulationReport;
import cauril.webhooks.faults.soak.GroupObservers;
import cauril.webhooks.faults.soak.TemporaryObserver;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.InvariantCheck;
import java.util.List;
import java.util.function.Consumer;

/// Checks the guarantees of each observer of the soak test against its rows, and prints the counts.
final class SoakAudit {
    private static final String TEMPORARY_JOB_CONDITION =
            "group_id IN (SELECT id FROM cauril_group WHERE name = '" + TemporaryObserver.GROUP_NAME + "')";

    private final DatabaseInspector inspector;

    SoakAudit(DatabaseInspector inspector) {
        this.inspector = inspector;
    }

    /// The jobs that remained when the observer was removed must still be pending, because no node can run them.
    void checkTemporaryObserver(List<SoakCluster.Period> periods) {
        awaitWithTimeout("the jobs of the other groups")
                .until(() ->
                        inspector.countRows("cauril_job WHERE state = 'pending' AND NOT " + TEMPORARY_JOB_CONDITION)
                                == 0);
        List<String> eventIds = inspector.queryColumn("SELECT event_id FROM " + selectRuns(TemporaryObserver.GROUP_NAME)
                + " r UNION ALL SELECT e.id FROM cauril_job j JOIN cauril_event e ON e.seq = j.seq WHERE j.state = 'pending' AND "
                + TEMPORARY_JOB_CONDITION);
        assertThat(eventIds).doesNotHaveDuplicates();
        assertThat(periods).isNotEmpty();
        for (SoakCluster.Period period : periods) {
            assertThat(inspector.queryColumn("SELECT id FROM cauril_event WHERE received > %d AND received < %d"
                            .formatted(
                                    period.start().toEpochMilli(), period.end().toEpochMilli())))
                    .isNotEmpty()
                    .isSubsetOf(eventIds);
        }
    }

    void checkPermanentObservers(SimulationReport... reports) {
        InvariantCheck payments = InvariantCheck.of(inspector, reports);
        runCheck("default", payments, InvariantCheck::assertNoViolations);
        for (String group : List.of("analytics", "ledger")) {
            runCheck(
                    group,
                    payments.checkGroup(inspector, selectRuns(group), group),
                    InvariantCheck::assertNoViolations);
        }
        runCheck(
                "receipts",
                payments.checkDependentGroup(inspector, selectRuns("receipts"), "receipts"),
                InvariantCheck::assertNoViolations);
        // A non-transactional observer runs at least once.
        runCheck(
                "mail",
                payments.checkDependentGroup(inspector, selectRuns("mail"), "mail"),
                InvariantCheck::assertNoEventLost);
        // Its jobs are in several groups, which have no common order.
        runCheck(
                "moved",
                payments.checkGroup(inspector, selectRuns("moved"), "default"),
                InvariantCheck::assertEachEventCommittedOnce);

        long bookedCount = inspector.queryColumn("SELECT id FROM cauril_event").stream()
                .filter(GroupObservers::isBooked)
                .count();
        assertThat(inspector.queryColumn("SELECT sum(total) FROM ledger")).containsExactly(String.valueOf(bookedCount));
    }

    private static void runCheck(String observerName, InvariantCheck check, Consumer<InvariantCheck> assertion) {
        System.out.println("Observer " + observerName + ": " + check);
        assertion.accept(check);
    }

    private static String selectRuns(String observerName) {
        return "(SELECT * FROM group_run WHERE observer = '" + observerName + "')";
    }
}
