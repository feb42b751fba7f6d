package cauril.webhooks.internal.observer;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.ContextNotActiveException;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.EventContext;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.inject.Singleton;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Calls a synchronous observer through the [ObserverInterceptor] of the current attempt, or directly if there is
/// none. It skips the observer for a job that does not select it.
///
/// `configureObserverMethod().notifyWith` cannot replace this class: Weld then wraps every exception in an
/// `ObserverException`, also for the events that the application fires.
final class InterceptedObserver<T> implements ObserverMethod<T> {
    static final ScopedValue<ObserverInterceptor> CURRENT_INTERCEPTOR = ScopedValue.newInstance();

    private static final Set<Class<? extends Annotation>> ALWAYS_ACTIVE_SCOPES =
            Set.of(ApplicationScoped.class, RequestScoped.class, Dependent.class, Singleton.class);

    private final ObserverMethod<T> delegate;
    private final BeanManager beanManager;
    private final String name;

    /// Null if no job selects this observer, because only the application's own events reach it.
    private final @Nullable String registryName;

    /// The scope whose context is checked before each call in an attempt, or null.
    private final @Nullable Class<? extends Annotation> checkedScope;

    InterceptedObserver(ObserverMethod<T> delegate, ObserverInfo info, BeanManager beanManager) {
        this.delegate = delegate;
        this.beanManager = beanManager;
        this.name = info.getName();
        this.registryName = info.runsInJobs() ? info.getRegistryName() : null;
        boolean needsCheck = info.findEventClass() != null
                && info.getCustomQualifiers().isEmpty()
                && !ALWAYS_ACTIVE_SCOPES.contains(info.getRequiredScope());
        this.checkedScope = needsCheck ? info.getRequiredScope() : null;
    }

    @Override
    public void notify(EventContext<T> context) {
        if (registryName != null && JobQualifier.Literal.isExcluded(context.getMetadata(), registryName)) {
            return;
        }
        if (!CURRENT_INTERCEPTOR.isBound()) {
            delegate.notify(context);
            return;
        }
        CURRENT_INTERCEPTOR.get().interceptCall(name, getTransactionPhase(), context.getEvent(), () -> {
            requireActiveContext();
            delegate.notify(context);
        });
    }

    @Override
    public void notify(T event) {
        delegate.notify(event);
    }

    /// CDI silently skips an observer whose context is not active.
    private void requireActiveContext() {
        if (checkedScope == null) {
            return;
        }
        try {
            beanManager.getContext(checkedScope);
        } catch (ContextNotActiveException _) {
            throw new ContextNotActiveException(
                    name + " cannot be called, because the context of @" + checkedScope.getSimpleName()
                            + " is not active. Use @ApplicationScoped, @RequestScoped or @Dependent.");
        }
    }

    @Override
    public Class<?> getBeanClass() {
        return delegate.getBeanClass();
    }

    @Override
    public Bean<?> getDeclaringBean() {
        return delegate.getDeclaringBean();
    }

    @Override
    public Type getObservedType() {
        return delegate.getObservedType();
    }

    @Override
    public Set<Annotation> getObservedQualifiers() {
        return delegate.getObservedQualifiers();
    }

    @Override
    public Reception getReception() {
        return delegate.getReception();
    }

    @Override
    public TransactionPhase getTransactionPhase() {
        return delegate.getTransactionPhase();
    }

    @Override
    public int getPriority() {
        return delegate.getPriority();
    }

    @Override
    public String toString() {
        return delegate.toString();
    }
}
