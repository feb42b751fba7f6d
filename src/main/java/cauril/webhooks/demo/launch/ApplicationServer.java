package cauril.webhooks.demo.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// An installed application server. It deploys the WARs in a directory, and reports their status with marker files.
public sealed interface ApplicationServer permits PayaraMicro, WildFly {

    /// Returns the server at the path in the system property `server.home`, which the active Maven profile sets.
    static ApplicationServer fromSystemProperties() {
        String home = System.getProperty("server.home");
        if (home == null) {
            throw new IllegalStateException("server.home is not set. Maven sets it: use mvn verify or mvn -Prun.");
        }
        return of(Path.of(home));
    }

    /// Returns Payara Micro if `home` is a jar, and otherwise the WildFly distribution in the directory `home`.
    static ApplicationServer of(Path home) {
        return home.toString().endsWith(".jar") ? new PayaraMicro(home) : new WildFly(home);
    }

    String getName();

    /// Writes the server's configuration to the empty `baseDirectory`, and returns the arguments of the `java` command
    /// that runs the server on `port` of the loopback address.
    List<String> prepareJavaArguments(Path baseDirectory, int port, List<String> jvmOptions) throws IOException;

    /// Returns the directory that the server scans for WARs.
    Path getDeploymentDirectory(Path baseDirectory);

    /// Returns the suffix that the server appends to a WAR's file name to report `status`.
    String getMarkerSuffix(DeploymentStatus status);

    enum DeploymentStatus {
        DEPLOYED,
        FAILED,
        UNDEPLOYED
    }
}
