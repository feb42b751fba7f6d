package cauril.webhooks.internal.admin.metrics;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.service.InboxService;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/// Serves this node's metrics and the database's counts in the Prometheus text format.
public final class MetricsHandler {
    private final NodeMetrics nodeMetrics;
    private final InboxService service;
    private final BooleanSupplier databaseReachable;
    private final BooleanSupplier healthy;

    private record DatabaseCounts(
            InboxStats stats, List<GroupStatus> groups, Map<String, Map<EventState, Long>> countsByAccount) {}

    public MetricsHandler(
            NodeMetrics nodeMetrics, InboxService service, BooleanSupplier databaseReachable, BooleanSupplier healthy) {
        this.nodeMetrics = nodeMetrics;
        this.service = service;
        this.databaseReachable = databaseReachable;
        this.healthy = healthy;
    }

    public void handleRequest(AdminExchange exchange) throws IOException {
        exchange.requireMethod("GET", "HEAD");
        List<String> groupNames = new ArrayList<>();
        List<GaugeSnapshot> gauges =
                new ArrayList<>(Gauges.createNodeGauges(healthy.getAsBoolean(), nodeMetrics.getTimedOutAttempts()));
        findDatabaseCounts().ifPresent(counts -> {
            counts.groups().forEach(group -> groupNames.add(group.name()));
            gauges.addAll(Gauges.createEventGauges(counts.stats()));
            gauges.addAll(
                    Gauges.createGroupGauges(counts.groups(), counts.stats().pauses()));
            gauges.add(Gauges.createAccountGauge(counts.countsByAccount()));
        });
        MetricSnapshots.Builder snapshots = MetricSnapshots.builder();
        nodeMetrics.collectSnapshots(groupNames).forEach(snapshots::metricSnapshot);
        gauges.forEach(snapshots::metricSnapshot);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(output, snapshots.build(), EscapingScheme.UNDERSCORE_ESCAPING);
        exchange.sendBody(HttpServletResponse.SC_OK, PrometheusTextFormatWriter.CONTENT_TYPE, output.toByteArray());
    }

    /// Returns empty without waiting if the database is unavailable, because metrics are needed most during an
    /// outage.
    private Optional<DatabaseCounts> findDatabaseCounts() {
        try {
            return databaseReachable.getAsBoolean()
                    ? Optional.of(
                            new DatabaseCounts(service.getStats(), service.getGroups(), service.getAccountCounts()))
                    : Optional.empty();
        } catch (InboxException _) {
            return Optional.empty();
        }
    }
}
