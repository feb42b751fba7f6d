package cauril.webhooks.internal.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.EventTypes;
import cauril.webhooks.inbox.DeadJobEvent;
import cauril.webhooks.internal.json.EventContext;
import cauril.webhooks.internal.routing.ObserverSelection;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/// Calls the observers of an event in a CDI request context. An instance belongs to one thread, and is reused for
/// consecutive events.
public final class ObserverInvoker implements AutoCloseable {
    private final Event<Object> cdiEvent;
    private final Map<ObserverSelection, Event<CaurilEvent>> cdiEventsBySelection;
    private final Instance<RequestContextController> controllers;
    private final RequestContextController controller;

    private ObserverInvoker(
            Event<Object> cdiEvent,
            Map<ObserverSelection, Event<CaurilEvent>> cdiEventsBySelection,
            Instance<RequestContextController> controllers) {
        this.cdiEventsBySelection = cdiEventsBySelection;
        this.cdiEvent = cdiEvent;
        this.controllers = controllers;
        this.controller = controllers.get();
    }

    /// Returns a thread-safe factory. The caller closes each invoker that it creates.
    public static Supplier<ObserverInvoker> createFactory(BeanManager beanManager) {
        Event<Object> cdiEvent = beanManager.getEvent();
        Instance<RequestContextController> controllers =
                beanManager.createInstance().select(RequestContextController.class);
        Map<ObserverSelection, Event<CaurilEvent>> cdiEventsBySelection = new ConcurrentHashMap<>();
        return () -> new ObserverInvoker(cdiEvent, cdiEventsBySelection, controllers);
    }

    /// Calls `action`, during which `interceptor` surrounds every observer call on this thread. `action` must include
    /// the end of the transaction, when the transactional observers run.
    public static <T> T callWithInterceptor(ObserverInterceptor interceptor, Supplier<T> action) {
        return ScopedValue.where(InterceptedObserver.CURRENT_INTERCEPTOR, interceptor)
                .call(action::get);
    }

    public void activateRequestContext() {
        controller.activate();
    }

    /// Calls the observers in `selection` synchronously, and propagates what they throw. The selection also applies
    /// to the transactional observers, whenever they run.
    public void invokeObservers(EventContext context, ObserverSelection selection) {
        cdiEventsBySelection
                .computeIfAbsent(
                        selection,
                        _ -> cdiEvent.select(
                                CaurilEvent.class, Default.Literal.INSTANCE, new JobQualifier.Literal(selection)))
                .fire(EventTypes.create(context));
    }

    /// Calls the observers synchronously, and propagates what they throw.
    void invokeDeadJobObservers(DeadJobEvent event) {
        cdiEvent.select(DeadJobEvent.class).fire(event);
    }

    /// Call it after the transaction has ended, because transactional observers also need the request context.
    public void deactivateRequestContext() {
        controller.deactivate();
    }

    @Override
    public void close() {
        controllers.destroy(controller);
    }
}
