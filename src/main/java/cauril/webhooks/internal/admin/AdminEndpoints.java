package cauril.webhooks.internal.admin;

import cauril.webhooks.internal.admin.api.ApiHandler;
import cauril.webhooks.internal.admin.console.ConsoleHandler;
import cauril.webhooks.internal.admin.http.AdminAuthenticator;
import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.metrics.MetricsHandler;
import cauril.webhooks.internal.admin.metrics.NodeMetrics;
import cauril.webhooks.internal.admin.service.InboxDatabase;
import cauril.webhooks.internal.admin.service.InboxService;
import cauril.webhooks.internal.admin.service.LimitedSessionRunner;
import cauril.webhooks.internal.admin.service.MaintenanceScheduler;
import cauril.webhooks.internal.admin.service.NodeServices;
import cauril.webhooks.internal.admin.service.RejectedRequestLog;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.telemetry.RequestListener;
import jakarta.servlet.Filter;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Creates and connects the components behind `/cauril`.
public final class AdminEndpoints {
    /// The URL pattern for [#createHealthFilter()].
    public static final String HEALTH_PATH = Settings.ADMIN_PATH + "/health";

    /// The URL patterns for [#createServlet()]. Other paths under `/cauril` belong to the host application.
    public static final List<String> SERVLET_MAPPINGS = Stream.of("metrics", "api/*", "console/*")
            .map(path -> Settings.ADMIN_PATH + "/" + path)
            .toList();

    private final RejectedRequestLog rejectedRequests;
    private final NodeMetrics metrics;
    private final Settings settings;
    private final Supplier<Optional<NodeServices>> nodeServices;

    /// @param nodeServices returns empty until the application has started
    public AdminEndpoints(Settings settings, Clock clock, Supplier<Optional<NodeServices>> nodeServices) {
        this.rejectedRequests = new RejectedRequestLog(clock);
        this.metrics = new NodeMetrics(settings.accounts(), rejectedRequests);
        this.settings = settings;
        this.nodeServices = nodeServices;
    }

    /// Returns the listener that must receive every attempt of this node.
    public MetricsListener getMetricsListener() {
        return metrics;
    }

    /// Returns the listener that must receive every webhook request of this node.
    public RequestListener getRequestListener() {
        return metrics;
    }

    /// Creates a filter that responds without authentication, database access or the rest of the filter chain.
    public Filter createHealthFilter() {
        return (request, response, _) -> handleHealthRequest(request, response);
    }

    /// Creates a servlet that responds like [#createHealthFilter()]. A security constraint can only be registered
    /// for a servlet.
    public Servlet createHealthServlet() {
        return new GenericServlet() {
            private static final long serialVersionUID = 1L;

            @Override
            public void service(ServletRequest request, ServletResponse response) throws IOException {
                handleHealthRequest(request, response);
            }
        };
    }

    public HttpServlet createServlet() {
        InboxDatabase database = new InboxDatabase(nodeServices, new LimitedSessionRunner());
        Function<Operator, InboxService> serviceFactory = operator -> new InboxService(database, () -> operator);
        return new AdminServlet(
                new AdminAuthenticator(settings.admin(), settings.accounts()::mergeSecrets),
                Map.of(
                        "api",
                        new ApiHandler(serviceFactory, rejectedRequests),
                        "console",
                        new ConsoleHandler(serviceFactory, rejectedRequests)),
                new MetricsHandler(
                        metrics,
                        serviceFactory.apply(new Operator("metrics", false)),
                        () -> hasStatus(NodeServices::databaseReachable),
                        this::isHealthy));
    }

    /// Creates a scheduler whose thread comes from the managed `threadFactory`.
    public MaintenanceScheduler createMaintenanceScheduler(NodeServices services, ThreadFactory threadFactory) {
        return new MaintenanceScheduler(
                services, metrics::getThroughputCounts, settings.admin().keepBodies(), threadFactory);
    }

    private void handleHealthRequest(ServletRequest request, ServletResponse response) throws IOException {
        AdminExchange exchange = new AdminExchange((HttpServletRequest) request, (HttpServletResponse) response);
        try {
            // OPTIONS is the default method of HAProxy's health check.
            exchange.requireMethod("GET", "HEAD", "OPTIONS");
            boolean healthy = isHealthy();
            exchange.sendText(
                    healthy ? HttpServletResponse.SC_OK : HttpServletResponse.SC_SERVICE_UNAVAILABLE,
                    healthy ? "ok" : "unavailable");
        } catch (HttpStatusException error) {
            exchange.sendTextError(error);
        }
    }

    /// Returns whether this node can store events now.
    public boolean isHealthy() {
        return hasStatus(NodeServices::healthy);
    }

    private boolean hasStatus(Function<NodeServices, BooleanSupplier> status) {
        return nodeServices
                .get()
                .map(status)
                .filter(BooleanSupplier::getAsBoolean)
                .isPresent();
    }
}
