package cauril.webhooks.demo.launch;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import cauril.webhooks.demo.launch.ApplicationServer.DeploymentStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/// One process of an application server, with at most one WAR or EAR. It runs on the same JDK as the current JVM.
public final class ServerProcess {
    private static final Path JAVA_EXECUTABLE = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final Duration DEPLOYMENT_TIMEOUT = Duration.ofMinutes(4);
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final ApplicationServer server;
    private final Path baseDirectory;
    private final Process process;
    private Path deployedArchive;

    /// Starts the server, and returns without waiting for it.
    ///
    /// @param baseDirectory an empty directory for the server's files
    /// @param builder supplies the working directory, the environment and the output redirection. Its command is
    ///     appended to the server's arguments.
    public ServerProcess(
            ApplicationServer server, Path baseDirectory, int port, List<String> jvmOptions, ProcessBuilder builder)
            throws IOException {
        this.server = server;
        this.baseDirectory = baseDirectory;
        this.deployedArchive = Files.createDirectories(server.getDeploymentDirectory(baseDirectory))
                .resolve("app.war");
        builder.command().addAll(0, server.prepareJavaArguments(baseDirectory, port, jvmOptions));
        builder.command().addFirst(JAVA_EXECUTABLE.toString());
        this.process = builder.redirectErrorStream(true).start();
    }

    /// Copies `archive`, a WAR or an EAR, to the deployment directory, and returns without waiting. No other archive
    /// may be deployed.
    public void submitWar(Path archive) throws IOException {
        deployedArchive = deployedArchive.resolveSibling(archive.toString().endsWith(".ear") ? "app.ear" : "app.war");
        for (DeploymentStatus status : DeploymentStatus.values()) {
            Files.deleteIfExists(getMarkerFile(status));
        }
        // The move is atomic, so that the deployment scanner never reads a partial file.
        Files.move(
                Files.copy(archive, baseDirectory.resolve("incoming"), REPLACE_EXISTING), deployedArchive, ATOMIC_MOVE);
    }

    /// Waits for the submitted WAR. Returns false if its deployment failed or the process exited.
    public boolean awaitDeployed() throws InterruptedException {
        awaitAnyStatus(DeploymentStatus.DEPLOYED, DeploymentStatus.FAILED);
        return process.isAlive() && hasStatus(DeploymentStatus.DEPLOYED);
    }

    /// Removes the WAR, even if its deployment failed, and waits until it is undeployed.
    public void undeploy() throws IOException, InterruptedException {
        boolean wasDeployed = hasStatus(DeploymentStatus.DEPLOYED);
        if (Files.deleteIfExists(deployedArchive) && wasDeployed) {
            awaitAnyStatus(DeploymentStatus.UNDEPLOYED);
        }
    }

    /// Requests a shutdown. If the process does not exit within one minute, kills it and returns false.
    public boolean stop() throws InterruptedException {
        process.destroy();
        boolean exited = process.waitFor(SHUTDOWN_TIMEOUT);
        process.destroyForcibly().waitFor();
        return exited;
    }

    public Process getProcess() {
        return process;
    }

    private void awaitAnyStatus(DeploymentStatus... statuses) throws InterruptedException {
        Instant deadline = Instant.now().plus(DEPLOYMENT_TIMEOUT);
        while (Stream.of(statuses).noneMatch(this::hasStatus) && !process.waitFor(POLL_INTERVAL)) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(
                        server.getName() + " reported none of " + List.of(statuses) + " within " + DEPLOYMENT_TIMEOUT);
            }
        }
    }

    private boolean hasStatus(DeploymentStatus status) {
        return Files.exists(getMarkerFile(status));
    }

    private Path getMarkerFile(DeploymentStatus status) {
        return deployedArchive.resolveSibling(deployedArchive.getFileName() + server.getMarkerSuffix(status));
    }
}
