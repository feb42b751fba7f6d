package cauril.webhooks.internal.tracing;

import jakarta.enterprise.inject.spi.BeanManager;
import org.eclipse.microprofile.config.Config;

/// Selects the implementation of [Tracing]. This class must not refer to a type of OpenTelemetry, which the server
/// may not have.
public final class TracingFactory {
    private TracingFactory() {}

    /// Returns [Tracing#DISABLED] unless the application has an enabled `OpenTelemetry` bean.
    public static Tracing createTracing(BeanManager beanManager, Config config) {
        try {
            Class.forName("io.opentelemetry.api.OpenTelemetry");
        } catch (ClassNotFoundException _) {
            return Tracing.DISABLED;
        }
        // A disabled SDK still creates spans with valid ids. The default is that of MicroProfile Telemetry.
        boolean disabled =
                config.getOptionalValue("otel.sdk.disabled", Boolean.class).orElse(true);
        return disabled ? Tracing.DISABLED : OpenTelemetryTracing.createFromBean(beanManager);
    }
}
