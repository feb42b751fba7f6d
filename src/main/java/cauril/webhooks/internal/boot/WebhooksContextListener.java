package cauril.webhooks.internal.boot;

import cauril.webhooks.internal.admin.AdminEndpoints;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.receive.ReadTimeoutMonitor;
import cauril.webhooks.internal.receive.ResponseWriter;
import cauril.webhooks.internal.receive.SignatureFilter;
import cauril.webhooks.internal.receive.WebhookServlet;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.tracing.Tracing;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletSecurityElement;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Registers the library's filters and servlets in one web application, and starts and stops its [NodeRuntime].
final class WebhooksContextListener implements ServletContextListener {
    private static final Logger LOG = Logger.getLogger(WebhooksContextListener.class.getName());

    private final Settings settings;
    private final Set<Class<?>> annotatedClasses;
    private final AdminEndpoints adminEndpoints;
    private final ReadTimeoutMonitor readTimeoutMonitor = new ReadTimeoutMonitor();
    private volatile Tracing tracing = Tracing.DISABLED;
    private volatile @Nullable NodeRuntime runtime;

    /// @param annotatedClasses the application's classes that use `@Observes`
    WebhooksContextListener(Settings settings, Set<Class<?>> annotatedClasses) {
        this.settings = settings;
        this.annotatedClasses = annotatedClasses;
        this.adminEndpoints = new AdminEndpoints(
                settings, Clock.systemUTC(), () -> getRuntime().map(NodeRuntime::getNodeServices));
    }

    void registerEndpoints(ServletContext context) {
        registerWebhookEndpoint(context);
        registerAdminEndpoints(context);
    }

    @Override
    public void contextInitialized(ServletContextEvent event) {
        ServerResources resources = ServerResources.lookUpResources(settings, annotatedClasses);
        NodeRuntime newRuntime = new NodeRuntime(settings, resources, adminEndpoints, readTimeoutMonitor);
        InboxExtension.publishServices(newRuntime.getNodeServices());
        try {
            newRuntime.start();
        } catch (RuntimeException e) {
            newRuntime.stop();
            throw e;
        }
        tracing = resources.tracing();
        runtime = newRuntime;
        resources.nodeStatus().markStarted(adminEndpoints::isHealthy, settings.readinessRequiresDatabase());
        List<String> observedTypeNames = resources.observedTypeNames();
        String endpoints = settings.accounts().all().stream()
                .map(account -> event.getServletContext().getContextPath() + account.path() + " with "
                        + account.getSettingName("mode") + "=" + account.mode().toExternalName())
                .collect(Collectors.joining(", at "));
        LOG.info("Receiving Cauril's webhooks at " + endpoints + " and "
                + settings.dispatch().workerCount() + " workers. Observed: "
                + (observedTypeNames.isEmpty() ? "nothing" : String.join(", ", observedTypeNames)));
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        getRuntime().ifPresent(NodeRuntime::stop);
    }

    private void registerWebhookEndpoint(ServletContext context) {
        ResponseWriter responseWriter = new ResponseWriter(adminEndpoints.getRequestListener(), TimeSource.SYSTEM);
        ServletRegistration.Dynamic registration = context.addServlet(
                "cauril-webhook",
                new WebhookServlet(
                        () -> getRuntime().map(NodeRuntime::getCommitWriter),
                        () -> tracing,
                        responseWriter,
                        TimeSource.SYSTEM));
        registration.setAsyncSupported(true);
        WebhookMappings mappings = WebhookMappings.addMappings(context, registration, settings.accounts());
        permitAllUsers(registration);
        registerFilterFirst(
                context,
                "cauril-signature",
                new SignatureFilter(
                        settings.endpoint(),
                        settings.accounts(),
                        Clock.systemUTC(),
                        readTimeoutMonitor,
                        responseWriter,
                        adminEndpoints.getRequestListener(),
                        TimeSource.SYSTEM),
                mappings.filterPatterns().toArray(String[]::new));
        PayaraDefaultStatusListener.registerFirst(context, mappings);
    }

    private void registerAdminEndpoints(ServletContext context) {
        registerFilterFirst(context, "cauril-health", adminEndpoints.createHealthFilter(), AdminEndpoints.HEALTH_PATH);
        ServletRegistration.Dynamic health = context.addServlet("cauril-health", adminEndpoints.createHealthServlet());
        if (health.addMapping(AdminEndpoints.HEALTH_PATH).isEmpty()) {
            permitAllUsers(health);
        }
        Set<String> conflictingMappings = context.addServlet("cauril-operator", adminEndpoints.createServlet())
                .addMapping(AdminEndpoints.SERVLET_MAPPINGS.toArray(String[]::new));
        if (!conflictingMappings.isEmpty()) {
            throw new ConfigurationException(
                    "The application has its own servlet at " + String.join(", ", conflictingMappings)
                            + ", which is reserved for the admin endpoints. Map that servlet to another path.");
        }
        Stream.of(settings.admin().role(), settings.admin().readOnlyRole())
                .filter(Objects::nonNull)
                .forEach(context::declareRoles);
    }

    /// Empty until the application has started.
    private Optional<NodeRuntime> getRuntime() {
        return Optional.ofNullable(runtime);
    }

    /// Adds a security constraint without roles for the mappings of `registration`. It takes precedence over the
    /// application's wildcard constraints, whose login page would respond 200 in place of the servlet.
    private static void permitAllUsers(ServletRegistration.Dynamic registration) {
        registration.setServletSecurity(new ServletSecurityElement());
    }

    /// Registers `filter` before all filters that the application declares.
    private static void registerFilterFirst(ServletContext context, String name, Filter filter, String... paths) {
        FilterRegistration.Dynamic registration = context.addFilter(name, filter);
        registration.setAsyncSupported(true);
        registration.addMappingForUrlPatterns(null, false, paths);
    }
}
