package cauril.webhooks.internal.boot;

import cauril.webhooks.ObserverGroup;
import cauril.webhooks.internal.config.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.annotation.HandlesTypes;
import java.util.HashSet;
import java.util.Set;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/// The entry point. The server discovers it in the jar, and calls it before it registers the application's filters.
@HandlesTypes({Observes.class, ObserverGroup.class})
public final class WebhooksInitializer implements ServletContainerInitializer {
    @Override
    public void onStartup(@Nullable Set<Class<?>> annotatedClasses, ServletContext context) {
        ClassLoader classLoader = context.getClassLoader();
        Set<Class<?>> allAnnotatedClasses = new HashSet<>(annotatedClasses == null ? Set.of() : annotatedClasses);
        EarLayout ear = EarLayout.findEar().orElse(null);
        if (ear != null) {
            if (!ear.isReceivingWar(classLoader)) {
                return;
            }
            ear.findObserverClasses(classLoader).forEach(allAnnotatedClasses::add);
        }
        var listener =
                new WebhooksContextListener(Settings.from(ConfigProvider.getConfig(classLoader)), allAnnotatedClasses);
        listener.registerEndpoints(context);
        context.addListener(listener);
    }
}
