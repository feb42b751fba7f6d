package cauril.webhooks.demo.database;

import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.enterprise.context.ApplicationScoped;

/// Makes the server pool the connections of [EnvironmentDataSource], and enlist them in JTA transactions.
@ApplicationScoped
@DataSourceDefinition(
        name = DemoDataSourceDefinition.JNDI_NAME,
        className = "cauril.webhooks.demo.database.EnvironmentDataSource",
        // A placeholder: WildFly rejects a definition that sets no property.
        url = "jdbc:from-the-environment",
        initialPoolSize = 1,
        minPoolSize = 1,
        // Higher than any practical worker count. Connections are opened on demand.
        maxPoolSize = 256,
        properties = {
            "fish.payara.is-connection-validation-required=true",
            "fish.payara.connection-validation-method=meta-data",
            "fish.payara.skip-client-info-validation=true"
        })
public class DemoDataSourceDefinition {
    public static final String JNDI_NAME = "java:app/jdbc/cauril";
}
