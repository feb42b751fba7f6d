package cauril.webhooks.internal.config;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.microprofile.config.Config;

/// Uses SmallRye, WildFly's implementation of MicroProfile Config. The initial settings are valid.
abstract class SettingsTestBase {
    final Map<String, String> environment = new HashMap<>();
    final Map<String, String> properties =
            new HashMap<>(Map.of("cauril.webhook.secret", "whsec_1", "cauril.webhook.datasource", "jdbc/shop"));

    void setProperty(String key, String value) {
        properties.put("cauril.webhook." + key, value);
    }

    Settings readSettings() {
        return Settings.from(createConfig());
    }

    Config createConfig() {
        return new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(new EnvConfigSource(environment, 300), new PropertiesConfigSource(properties, "war", 100))
                .build();
    }
}
