package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.store.jdbc.JdbcDialect;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/// All behavior that is specific to one supported database.
public sealed interface Dialect extends JdbcDialect, QueueDialect, SearchDialect
        permits PostgresDialect, MultiStatementDialect {

    /// Creates the dialect for the database of `connection`.
    ///
    /// @throws ConfigurationException if the database product or version is not supported
    static Dialect detectDialect(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String productName = metadata.getDatabaseProductName();
        int version = metadata.getDatabaseMajorVersion() * 100 + metadata.getDatabaseMinorVersion();
        if (productName.equals("PostgreSQL") && version >= 1200) {
            return new PostgresDialect();
        }
        boolean isMariaDb = metadata.getDatabaseProductVersion().contains("MariaDB");
        if (isMariaDb && version >= 1006) {
            return new MariaDbDialect();
        }
        if (!isMariaDb && productName.equals("MySQL") && version >= 804) {
            return new MySqlDialect(metadata.getDriverName());
        }
        if (productName.startsWith("HSQL") && version >= 207) {
            return new HsqlDialect();
        }
        throw new ConfigurationException("The datasource is " + productName + " " + metadata.getDatabaseProductVersion()
                + ", which is not supported. Set cauril.webhook.datasource to a datasource for PostgreSQL 12,"
                + " MariaDB 10.6, MySQL 8.4 or HSQLDB 2.7, or a later version.");
    }
}
