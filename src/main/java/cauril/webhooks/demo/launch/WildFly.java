package cauril.webhooks.demo.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// WildFly, started with a copy of the `standalone.xml` of the distribution in `home`.
record WildFly(Path home) implements ApplicationServer {
    /// The deployment scanner in `standalone.xml` has an interval of 5 s. This overlay adds one with 200 ms.
    private static final String SCANNER_OVERLAY = """
            wildfly-configuration:
              subsystem:
                deployment-scanner:
                  scanner:
                    quick:
                      path: wars
                      relative-to: jboss.server.base.dir
                      scan-interval: 200
                      runtime-failure-causes-rollback: false
            """;

    /// The packages that `standalone.sh` passes to `--add-opens`. Without the script, there is only one process to
    /// signal.
    private static final List<String> OPENED_PACKAGES = List.of(
            "java.base/java.io",
            "java.base/java.lang",
            "java.base/java.lang.invoke",
            "java.base/java.lang.reflect",
            "java.base/java.net",
            "java.base/java.security",
            "java.base/java.util",
            "java.base/java.util.concurrent",
            "java.management/javax.management",
            "java.naming/javax.naming");

    @Override
    public String getName() {
        return "WildFly";
    }

    @Override
    public List<String> prepareJavaArguments(Path baseDirectory, int port, List<String> jvmOptions) throws IOException {
        Path configurationDirectory = Files.createDirectories(baseDirectory.resolve("configuration"));
        try (Stream<Path> files = Files.list(home.resolve("standalone/configuration"))) {
            for (Path file : files.toList()) {
                Files.copy(file, configurationDirectory.resolve(file.getFileName()));
            }
        }
        Files.createDirectories(baseDirectory.resolve("deployments"));
        Path overlayFile = Files.writeString(baseDirectory.resolve("scanner-overlay.yml"), SCANNER_OVERLAY);

        List<String> arguments = new ArrayList<>(List.of("--add-modules=java.se"));
        OPENED_PACKAGES.forEach(packageName -> arguments.add("--add-opens=" + packageName + "=ALL-UNNAMED"));
        arguments.addAll(jvmOptions);
        arguments.addAll(List.of(
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.awt.headless=true",
                "-Dorg.jboss.boot.log.file=" + baseDirectory.resolve("log/server.log"),
                "-Dlogging.configuration="
                        + configurationDirectory.resolve("logging.properties").toUri()));
        arguments.addAll(List.of("-jar", home.resolve("jboss-modules.jar").toString()));
        arguments.addAll(List.of("-mp", home.resolve("modules").toString(), "org.jboss.as.standalone"));
        arguments.addAll(List.of(
                "--yaml=" + overlayFile,
                "-Djboss.home.dir=" + home,
                "-Djboss.server.base.dir=" + baseDirectory,
                "-Djboss.tx.node.id=" + port,
                "-Djboss.bind.address=" + Ports.LOOPBACK,
                "-Djboss.bind.address.management=" + Ports.LOOPBACK,
                "-Djboss.http.port=" + port,
                "-Djboss.https.port=" + Ports.findFreePort(),
                "-Djboss.management.http.port=" + Ports.findFreePort()));
        return arguments;
    }

    @Override
    public Path getDeploymentDirectory(Path baseDirectory) {
        return baseDirectory.resolve("wars");
    }

    @Override
    public String getMarkerSuffix(DeploymentStatus status) {
        return switch (status) {
            case DEPLOYED -> ".deployed";
            case FAILED -> ".failed";
            case UNDEPLOYED -> ".undeployed";
        };
    }
}
