package cauril.webhooks.internal.boot;

import cauril.webhooks.inbox.WebhookInbox;
import cauril.webhooks.internal.admin.service.DetachedSessionRunner;
import cauril.webhooks.internal.admin.service.InboxDatabase;
import cauril.webhooks.internal.admin.service.InboxService;
import cauril.webhooks.internal.admin.service.NodeServices;
import cauril.webhooks.internal.admin.service.ReportCaches;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.observer.DeclarationReader;
import cauril.webhooks.internal.observer.ObserverDiscoveryExtension;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.search.EventEntityRepository;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeShutdown;
import jakarta.enterprise.inject.spi.Extension;
import java.security.Principal;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/// Adds the [WebhookInbox] bean, which needs no bean discovery in this jar.
///
/// Startup observers and singleton EJBs run before the servlet context starts the node. For their calls, this
/// class migrates the schema and registers the observer groups early.
public class InboxExtension implements Extension {
    private static final Operator APPLICATION = new Operator("application", true);

    private final RateLimitedLogger log = new RateLimitedLogger(InboxExtension.class);
    private final Lock earlyServicesLock = new ReentrantLock();
    private volatile @Nullable NodeServices earlyServices;
    private volatile @Nullable NodeServices nodeServices;

    void addInboxBean(@Observes AfterBeanDiscovery event, BeanManager beanManager) {
        event.addBean()
                .beanClass(InboxService.class)
                .types(WebhookInbox.class, Object.class)
                .qualifiers(Default.Literal.INSTANCE, Any.Literal.INSTANCE)
                .scope(ApplicationScoped.class)
                .createWith(_ -> new InboxService(
                        new InboxDatabase(() -> findServices(beanManager), new DetachedSessionRunner()),
                        () -> getCaller(beanManager)));
    }

    void closeEarlyServices(@Observes BeforeShutdown event) {
        NodeServices services = earlyServices;
        if (services != null) {
            services.eventRepository().close();
        }
    }

    /// Makes the bean use the node. Call it in the web module, before the node runs an observer.
    static void publishServices(NodeServices services) {
        BeanManager beanManager = ServerResources.findResource("java:comp/BeanManager", BeanManager.class)
                .orElseThrow();
        beanManager.getExtension(InboxExtension.class).setNodeServices(services);
    }

    /// A method, because the server may return a proxy of the extension.
    void setNodeServices(NodeServices services) {
        nodeServices = services;
    }

    private Optional<NodeServices> findServices(BeanManager beanManager) {
        NodeServices services = nodeServices;
        if (services != null && (earlyServices == null || services.schemaReady().getAsBoolean())) {
            return Optional.of(services);
        }
        earlyServicesLock.lock();
        try {
            if (earlyServices == null) {
                earlyServices = createEarlyServices(beanManager);
            }
        } catch (SQLException e) {
            log.warn(() -> "WebhookInbox was called during startup, but the database is unavailable: "
                    + Database.describeFailure(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            earlyServicesLock.unlock();
        }
        return Optional.ofNullable(earlyServices);
    }

    private static NodeServices createEarlyServices(BeanManager beanManager) throws SQLException, InterruptedException {
        Settings settings = Settings.from(ConfigProvider.getConfig());
        DataSource dataSource = ServerResources.findResource(settings.datasource(), DataSource.class)
                .orElseThrow(() -> new SQLException("No datasource at " + settings.datasource()));
        Database database = new Database(dataSource);
        var declaration =
                DeclarationReader.readDeclaration(beanManager.getExtension(ObserverDiscoveryExtension.class), settings);
        return DetachedSessionRunner.callDetached(() -> {
            DatabaseInitializer.registerBeforeStart(settings, database, declaration);
            // The node is not healthy, so the fallback connection is never opened.
            return new NodeServices(
                    database,
                    new DedicatedConnection(database),
                    new EventEntityRepository(),
                    settings.accounts(),
                    new ReportCaches(),
                    () -> true,
                    () -> true,
                    () -> false);
        });
    }

    private static Operator getCaller(BeanManager beanManager) {
        String name;
        try {
            name = beanManager.createInstance().select(Principal.class).get().getName();
        } catch (RuntimeException _) {
            // Outside a request or an EJB call, a server may have no security context.
            return APPLICATION;
        }
        return name == null || name.equalsIgnoreCase("anonymous") ? APPLICATION : new Operator(name, true);
    }
}
