package cauril.webhooks.internal.boot;

import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.EventListener;
import java.util.List;
import java.util.logging.Logger;

/// Sets the status of a webhook request to 503 before any other code of the application runs on Payara.
///
/// When Payara stops an application, it clears the list of request listeners while request threads may be iterating
/// over it. Payara logs the resulting `ConcurrentModificationException` and sends the response with its initial status,
/// 200, without calling any filter. Cauril would never retry that event.
///
/// The Servlet API can neither register a request listener before those of the server nor give it the response, so
/// this class uses Payara's own classes by reflection.
final class PayaraDefaultStatusListener implements ServletRequestListener {
    private static final Logger LOG = Logger.getLogger(PayaraDefaultStatusListener.class.getName());
    private static final String CONTEXT_CLASS_NAME = "org.apache.catalina.core.ApplicationContextFacade";
    private static final String REQUEST_CLASS_NAME = "org.apache.catalina.connector.RequestFacade";

    private final WebhookMappings mappings;
    private final Method getUnwrappedRequest;
    private final Method getResponse;

    private PayaraDefaultStatusListener(WebhookMappings mappings, ClassLoader serverClassLoader)
            throws ReflectiveOperationException {
        this.mappings = mappings;
        this.getUnwrappedRequest =
                serverClassLoader.loadClass(REQUEST_CLASS_NAME).getMethod("getUnwrappedCoyoteRequest");
        this.getResponse = getUnwrappedRequest.getReturnType().getMethod("getResponse");
    }

    /// Makes a listener for `mappings` the first request listener of `context`. It does nothing on other servers.
    /// It must be called before the application receives requests.
    @SuppressWarnings("unchecked") // The declared return type of getApplicationEventListeners.
    static void registerFirst(ServletContext context, WebhookMappings mappings) {
        Class<?> contextClass = context.getClass();
        if (!contextClass.getName().equals(CONTEXT_CLASS_NAME)) {
            return;
        }
        try {
            Field delegateField = contextClass.getDeclaredField("context");
            delegateField.setAccessible(true);
            Object standardContext =
                    delegateField.getType().getMethod("getStandardContext").invoke(delegateField.get(context));
            var listeners = (List<EventListener>) standardContext
                    .getClass()
                    .getMethod("getApplicationEventListeners")
                    .invoke(standardContext);
            listeners.addFirst(new PayaraDefaultStatusListener(mappings, contextClass.getClassLoader()));
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.warning("Could not set the default status of webhook requests. While the application stops, the server"
                    + " may respond 200 to an event that is not stored, so stop routing requests to a node before you"
                    + " stop it. Cause: " + e);
        }
    }

    @Override
    public void requestInitialized(ServletRequestEvent event) {
        if (event.getServletRequest() instanceof HttpServletRequest request
                && getUnwrappedRequest.getDeclaringClass().isInstance(request)
                && mappings.matchesRequest(request)) {
            try {
                var response = (HttpServletResponse) getResponse.invoke(getUnwrappedRequest.invoke(request));
                response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Could not get the response of a webhook request", e);
            }
        }
    }
}
