package cauril.webhooks.internal.admin.service;

import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.search.EventEntityRepository;
import java.util.function.BooleanSupplier;

/// The parts of a running node that the admin endpoints and the Java API use.
///
/// @param fallbackConnection for calls of the application while the pool has no free connection; it is closed
///     unless the node is `healthy`
/// @param schemaReady whether the schema has been validated; it remains true during an outage
/// @param databaseReachable whether the database has responded to this node recently
/// @param healthy whether the node can store events now
public record NodeServices(
        Database database,
        DedicatedConnection fallbackConnection,
        EventEntityRepository eventRepository,
        Accounts accounts,
        ReportCaches caches,
        BooleanSupplier schemaReady,
        BooleanSupplier databaseReachable,
        BooleanSupplier healthy) {}
