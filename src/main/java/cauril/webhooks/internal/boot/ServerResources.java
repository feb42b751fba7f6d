package cauril.webhooks.internal.boot;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.health.NodeStatus;
import cauril.webhooks.internal.observer.DeclarationReader;
import cauril.webhooks.internal.observer.ObserverDiscoveryExtension;
import cauril.webhooks.internal.observer.ObserverInvoker;
import cauril.webhooks.internal.observer.ObserverValidator;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.tracing.Tracing;
import cauril.webhooks.internal.tracing.TracingFactory;
import jakarta.enterprise.concurrent.ContextService;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.UserTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.ConfigProvider;

/// The resources of the application server that the library uses. JNDI has them once the servlet context is
/// initialized.
record ServerResources(
        DataSource dataSource,
        ExecutorService executor,
        ContextService contextService,
        ThreadFactory threadFactory,
        UserTransaction transaction,
        TransactionSynchronizationRegistry synchronizationRegistry,
        Supplier<ObserverInvoker> invokerFactory,
        ApplicationDeclaration declaration,
        Tracing tracing,
        NodeStatus nodeStatus,
        List<String> observedTypeNames) {

    /// While timed-out attempts of one type occupy all workers, each other type may run one more attempt.
    private static final int SPARE_THREAD_COUNT = TypeCodes.COUNT - 1;

    private static final String NO_OBSERVER_ERROR =
            "No CDI bean observes a Cauril event, so payments would be marked done"
                    + " without being processed. Add an observer, such as void markPaid(@Observes PaymentEvent.Succeeded event),"
                    + " to a class with a scope such as @ApplicationScoped; or set cauril.webhook.workers=0 on a node that only"
                    + " receives events.";

    /// @param annotatedClasses the application's classes that use `@Observes`
    /// @throws ConfigurationException that lists every missing resource and every invalid observer
    static ServerResources lookUpResources(Settings settings, Set<Class<?>> annotatedClasses) {
        List<String> errors = new ArrayList<>();
        Optional<DataSource> dataSource = findResource(settings.datasource(), DataSource.class);
        if (dataSource.isEmpty()) {
            errors.add("No datasource at " + settings.datasource()
                    + ". Set cauril.webhook.datasource to the datasource of your entities.");
        }
        String executorName = settings.dispatch().executorName();
        Optional<ManagedExecutorService> executor = executorName != null
                ? findResource(executorName, ManagedExecutorService.class)
                : findDefaultExecutor(settings.dispatch().workerCount());
        if (executor.isEmpty()) {
            errors.add(
                    "No managed executor" + (executorName == null ? "" : " at " + executorName)
                            + ". Set cauril.webhook.executor to the JNDI name of a ManagedExecutorService, or remove the setting.");
        }
        BeanManager beanManager = getStandardResource("java:comp/BeanManager", BeanManager.class);
        ObserverDiscoveryExtension discovery = getDiscoveryExtension(beanManager);
        List<String> observedTypeNames = discovery.getObservedTypeNames();
        errors.addAll(ObserverValidator.findErrors(discovery, annotatedClasses, beanManager));
        if (observedTypeNames.isEmpty() && settings.dispatch().workerCount() > 0) {
            errors.add(NO_OBSERVER_ERROR);
        }
        ConfigurationException.throwIfAny(errors);
        return new ServerResources(
                dataSource.orElseThrow(),
                executor.orElseThrow(),
                getStandardResource("java:comp/DefaultContextService", ContextService.class),
                getStandardResource("java:comp/DefaultManagedThreadFactory", ManagedThreadFactory.class),
                getStandardResource("java:comp/UserTransaction", UserTransaction.class),
                getStandardResource(
                        "java:comp/TransactionSynchronizationRegistry", TransactionSynchronizationRegistry.class),
                ObserverInvoker.createFactory(beanManager),
                DeclarationReader.readDeclaration(discovery, settings),
                TracingFactory.createTracing(beanManager, ConfigProvider.getConfig()),
                beanManager.createInstance().select(NodeStatus.class).get(),
                observedTypeNames);
    }

    private static ObserverDiscoveryExtension getDiscoveryExtension(BeanManager beanManager) {
        try {
            return beanManager.getExtension(ObserverDiscoveryExtension.class);
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "The server did not load this jar's CDI extension, so the observers cannot be validated."
                            + " If web.xml has an <absolute-ordering>, add <others/> to it.",
                    e);
        }
    }

    /// Payara does not bind the library's executors, and its default executor adds threads on demand.
    private static Optional<ManagedExecutorService> findDefaultExecutor(int workerCount) {
        return ExecutorDefinitions.findJndiName(workerCount + SPARE_THREAD_COUNT)
                .flatMap(name -> findResource(name, ManagedExecutorService.class))
                .or(() -> findResource("java:comp/DefaultManagedExecutorService", ManagedExecutorService.class));
    }

    private static <T> T getStandardResource(String jndiName, Class<T> type) {
        return findResource(jndiName, type)
                .orElseThrow(() -> new ConfigurationException(
                        "The server has no " + jndiName + ". Deploy to a server with Jakarta EE 10 or later."));
    }

    @SuppressWarnings("BanJNDI") // `jndiName` is a constant or a setting, never a value from a request.
    static <T> Optional<T> findResource(String jndiName, Class<T> type) {
        try {
            return Optional.<Object>ofNullable(InitialContext.doLookup(jndiName))
                    .filter(type::isInstance)
                    .map(type::cast);
        } catch (NamingException _) {
            return Optional.empty();
        }
    }
}
