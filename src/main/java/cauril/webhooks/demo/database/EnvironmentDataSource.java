package cauril.webhooks.demo.database;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// Connects to `CAURIL_DB_URL` as `CAURIL_DB_USER` with `CAURIL_DB_PASSWORD`. This class exists because Payara and
/// WildFly have no common syntax for environment variables in a datasource definition.
public class EnvironmentDataSource implements DataSource {
    private static final String DEFAULT_URL =
            "jdbc:hsqldb:file:data/shop;hsqldb.write_delay=false;hsqldb.tx=mvcc;hsqldb.default_table_type=cached";
    private static final int CONNECT_TIMEOUT_SECONDS = 5;

    /// Ends a statement on a connection whose packets are dropped. `socketTimeout` in `CAURIL_DB_URL` overrides it.
    private static final int SOCKET_TIMEOUT_SECONDS = 30;

    private final String url = readVariable("CAURIL_DB_URL", DEFAULT_URL);

    private final DemoSchemaInitializer schemaInitializer = new DemoSchemaInitializer();

    @Override
    public Connection getConnection() throws SQLException {
        return ReconnectingConnection.of(this::openConnection);
    }

    /// Ignores `user` and `password`: Payara passes those of the datasource definition, which are empty.
    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    private Connection openConnection() throws SQLException {
        Connection connection = connectWithDriver();
        schemaInitializer.createTablesOnce(connection);
        return connection;
    }

    private Connection connectWithDriver() throws SQLException {
        ClassLoader warClassLoader = getClass().getClassLoader();
        List<Driver> drivers = ServiceLoader.load(Driver.class, warClassLoader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        // A driver registers itself when its class is loaded, which would leak warClassLoader after undeployment.
        for (Driver registeredDriver : DriverManager.drivers().toList()) {
            if (warClassLoader.equals(registeredDriver.getClass().getClassLoader())) {
                DriverManager.deregisterDriver(registeredDriver);
            }
        }
        // MySQL's driver is under the GPL, so the demo does not include it. MariaDB's also connects to MySQL.
        for (String candidateUrl : List.of(url, url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"))) {
            for (Driver driver : drivers) {
                if (driver.acceptsURL(candidateUrl)) {
                    return driver.connect(candidateUrl, createDriverProperties());
                }
            }
        }
        // The message omits the URL, which may contain a password.
        throw new SQLException("No JDBC driver accepts CAURIL_DB_URL. Expected jdbc:postgresql://HOST/DATABASE,"
                + " jdbc:mariadb://HOST/DATABASE, jdbc:mysql://HOST/DATABASE or jdbc:hsqldb:file:PATH.");
    }

    private Properties createDriverProperties() {
        var properties = new Properties();
        if (url.startsWith("jdbc:hsqldb:")) {
            // Closes the database files with the last connection, so that the next deployment can open them.
            properties.setProperty("shutdown", "true");
        } else if (url.startsWith("jdbc:mariadb:") || url.startsWith("jdbc:mysql:")) {
            properties.setProperty("connectTimeout", String.valueOf(CONNECT_TIMEOUT_SECONDS * 1000));
            properties.setProperty("socketTimeout", String.valueOf(SOCKET_TIMEOUT_SECONDS * 1000));
        } else {
            properties.setProperty("connectTimeout", String.valueOf(CONNECT_TIMEOUT_SECONDS));
            properties.setProperty("loginTimeout", String.valueOf(CONNECT_TIMEOUT_SECONDS));
            properties.setProperty("socketTimeout", String.valueOf(SOCKET_TIMEOUT_SECONDS));
            properties.setProperty("tcpKeepAlive", "true");
        }
        String user = readVariable("CAURIL_DB_USER", "");
        if (!user.isEmpty()) {
            properties.setProperty("user", user);
        }
        String password = Objects.requireNonNullElse(System.getenv("CAURIL_DB_PASSWORD"), "");
        if (!password.isEmpty()) {
            properties.setProperty("password", password);
        }
        return properties;
    }

    private static String readVariable(String name, String defaultValue) {
        String value = System.getenv(name);
        return value == null || value.isBlank() ? defaultValue : value.strip();
    }

    /// The server calls this with the placeholder `url` of [DemoDataSourceDefinition].
    public void setUrl(String ignored) {}

    @Override
    public int getLoginTimeout() {
        return CONNECT_TIMEOUT_SECONDS;
    }

    @Override
    public void setLoginTimeout(int ignored) {}

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter ignored) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("Not a wrapper for " + type.getName());
        }
        return type.cast(this);
    }
}
