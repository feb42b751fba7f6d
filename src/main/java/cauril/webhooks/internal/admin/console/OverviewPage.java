package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.admin.service.RejectedRequestLog;
import cauril.webhooks.internal.telemetry.Diagnosis;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The event counts, the failures by cause, the groups, the throughput chart and the rejected requests.
///
/// @param totals the numbers that overlap those of `tiles`
record OverviewPage(
        String title,
        List<Link> totals,
        List<Button> buttons,
        List<CountLink> tiles,
        boolean hasEvents,
        List<FailureRow> failures,
        List<GroupRow> groups,
        ThroughputChart chart,
        List<RejectionRow> rejections)
        implements PageModel {

    record Link(String label, String url) {}

    /// @param diagnosis in English, for developers
    record RejectionRow(
            long count,
            String label,
            @Nullable String account,
            String advice,
            String diagnosis,
            Instant lastRejectedAt) {
        static RejectionRow create(Messages messages, RejectedRequestLog.Entry entry) {
            String cause = entry.cause().toExternalName();
            Diagnosis diagnosis = entry.diagnosis();
            Diagnosis.Code code = diagnosis.code();
            return new RejectionRow(
                    entry.count(),
                    messages.formatMessage("rejection_" + cause),
                    entry.account(),
                    code == null
                            ? messages.formatMessage("rejection_advice_" + cause)
                            : messages.formatMessage(
                                    "diagnosis_" + code.toExternalName(),
                                    diagnosis.parameters().toArray()),
                    "HTTP " + entry.outcome().getStatusCode() + ": " + diagnosis.text(),
                    entry.lastRejectedAt());
        }
    }

    static OverviewPage load(PageContext context, List<RejectedRequestLog.Entry> rejections) {
        Messages messages = context.messages();
        InboxStats stats = context.inbox().getStats();
        return new OverviewPage(
                messages.formatMessage("overview"),
                createTotals(context, stats),
                context.pauses().contains(Pause.ALL)
                        ? List.of()
                        : List.of(Button.createScopeLink(
                                messages.formatMessage("pause_processing"), Action.Kind.PAUSE, QueryParameters.EMPTY)),
                createTiles(messages, stats),
                stats.getTotalCount() > 0,
                FailureRow.createRows(context, context.inbox().getFailureCauses()),
                context.hasSeveralGroups()
                        ? context.inbox().getGroups().stream()
                                .map(group -> GroupRow.create(context, group))
                                .toList()
                        : List.of(),
                ThroughputChart.load(context),
                rejections.stream()
                        .map(entry -> RejectionRow.create(messages, entry))
                        .toList());
    }

    private static List<Link> createTotals(PageContext context, InboxStats stats) {
        Messages messages = context.messages();
        List<Link> links = new ArrayList<>();
        links.add(new Link(messages.formatPlural("total_count", stats.getTotalCount()), "/events"));
        if (stats.getCount(EventState.PENDING) > 0) {
            links.add(new Link(
                    messages.formatMessage("oldest_pending_age", TimeFormats.formatDuration(stats.oldestPendingAge())),
                    "/events?state=pending"));
        }
        if (stats.conflictCount() > 0) {
            links.add(
                    new Link(messages.formatPlural("conflict_count", stats.conflictCount()), "/events?conflicts=true"));
        }
        if (stats.unobservedCount() > 0) {
            links.add(new Link(
                    messages.formatPlural("unobserved_count", stats.unobservedCount()), "/events?observed=false"));
        }
        return links;
    }

    private static List<CountLink> createTiles(Messages messages, InboxStats stats) {
        return Stream.of(Status.DEAD, Status.FAILING, Status.PENDING, Status.DONE, Status.SKIPPED, Status.DISMISSED)
                .map(status -> CountLink.create(messages, status, getCount(stats, status), QueryParameters.EMPTY))
                .toList();
    }

    private static long getCount(InboxStats stats, Status status) {
        return switch (status) {
            case FAILING -> stats.failingCount();
            case PENDING -> stats.getCount(EventState.PENDING) - stats.failingCount();
            default -> stats.getCount(EventState.valueOf(status.name()));
        };
    }
}
