package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.host.Commands.runCommand;
import static cauril.webhooks.host.InstallGuide.getCodeBlock;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;

/// Configures the datasource `jdbc/shop` on an application server with the commands of `docs/datasource.md`.
final class DocumentedDataSourceSetup {
    private static final Pattern MANAGEMENT_ADDRESS =
            Pattern.compile("management interface listening on http://([\\d.:]+)/");

    /// The documented value.
    static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(30);

    /// Replaces [#SOCKET_TIMEOUT], so that a test waits less for a silent connection.
    static final Duration SCALED_SOCKET_TIMEOUT = Duration.ofSeconds(10);

    private DocumentedDataSourceSetup() {}

    /// Starts `node`, and returns when its datasource for `database` is available.
    static void startNode(TestNode node, TestDatabase database) throws IOException {
        node.withEnvironmentVariable("DB_URL", addSocketTimeout(database))
                .withEnvironmentVariable("DB_USER", database.user())
                .withEnvironmentVariable("DB_PASSWORD", database.password());
        Path driverJar = node.getDirectory().resolve("driver.jar");
        var driverSource =
                database.createDataSource().getClass().getProtectionDomain().getCodeSource();
        try (InputStream driverBytes = driverSource.getLocation().openStream()) {
            Files.copy(driverBytes, driverJar);
        }
        if (TestNode.isWildFly()) {
            node.start();
            runWildFlyCli(node, getCodeBlock("data-source add").replace("deploy driver.jar", "deploy " + driverJar));
        } else {
            Path commandFile = node.getDirectory().resolve("commands");
            String commands = getCodeBlock("create-jdbc-resource");
            Files.writeString(commandFile, adaptCommands(commands, database));
            node.withArguments("--addlibs", driverJar.toString(), "--postbootcommandfile", commandFile.toString())
                    .start();
            node.awaitLog("ready in");
        }
    }

    static void runWildFlyCli(TestNode node, String commands) throws IOException {
        runCommand(
                System.getProperty("server.home") + "/bin/jboss-cli.sh",
                "--connect",
                "--controller=" + awaitManagementAddress(node),
                "--timeout=60000",
                "--file=" + Files.writeString(node.getDirectory().resolve("commands"), commands));
    }

    /// Returns the URL of `database` with the query of the documented URL, scaled to [#SCALED_SOCKET_TIMEOUT].
    private static String addSocketTimeout(TestDatabase database) {
        String scheme = database.url().substring(0, database.url().indexOf("//"));
        String documentedUrl = getCodeBlock(scheme + "//HOST/DATABASE").strip();
        String documentedQuery = documentedUrl.substring(documentedUrl.indexOf('?') + 1);
        // The value is in seconds or milliseconds, so only its leading digits are replaced.
        String parameterPrefix = "socketTimeout=" + SOCKET_TIMEOUT.toSeconds();
        assertThat(documentedQuery).contains(parameterPrefix);
        return database.withUrlParameter(
                        documentedQuery.replace(parameterPrefix, "socketTimeout=" + SCALED_SOCKET_TIMEOUT.toSeconds()))
                .url();
    }

    private static String awaitManagementAddress(TestNode node) {
        // WFLYSRV0025 reports that startup is complete.
        awaitWithTimeout().until(() -> node.readLog().contains("WFLYSRV0025"));
        return MANAGEMENT_ADDRESS
                .matcher(node.readLog())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /// Replaces PostgreSQL's two class names with those that the page's table lists for the driver of `database`.
    private static String adaptCommands(String commands, TestDatabase database) {
        return database.type() == DatabaseType.POSTGRESQL
                ? commands
                : commands.replace(
                                "org.postgresql.ds.PGSimpleDataSource",
                                database.createDataSource().getClass().getName())
                        .replace("PostgresConnectionValidation", "MySQLConnectionValidation");
    }
}
