package cauril.webhooks.bench;

import cauril.webhooks.bench.host.CommitRecorder;
import cauril.webhooks.bench.host.ControlServlet;
import cauril.webhooks.bench.host.HostFilter;
import cauril.webhooks.bench.host.Shipment;
import cauril.webhooks.bench.host.ShipmentService;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.WarBuilder;
import java.nio.file.Path;

/// Builds the application that hosts every receiver: a filter, an entity, and a server-managed connection pool that
/// uses the `DataSource` class of the JDBC driver.
final class HostWar {
    private HostWar() {}

    static Path writeFile(DeploymentConfig config, TestDatabase database, BenchmarkOptions options) {
        String poolXml = "<max-pool-size>" + config.poolSize() + "</max-pool-size>";
        WarBuilder war = new WarBuilder()
                .addDataSource(ControlServlet.DATA_SOURCE_NAME, database, poolXml)
                .selectDataSource(ControlServlet.DATA_SOURCE_NAME)
                .addClasses(HostFilter.class, ShipmentService.class, CommitRecorder.class, ControlServlet.class)
                .addEntities(Shipment.class);
        return config.receiver().addToWar(war, options).writeFile("shop");
    }
}
