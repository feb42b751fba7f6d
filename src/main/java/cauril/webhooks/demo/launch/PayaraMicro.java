package cauril.webhooks.demo.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Payara Micro, started from its executable `jar`.
record PayaraMicro(Path jar) implements ApplicationServer {
    private static final String PRE_BOOT_COMMANDS = """
            set configs.config.server-config.network-config.network-listeners.network-listener.http-listener.address=%s
            set configs.config.server-config.admin-service.das-config.autodeploy-polling-interval-in-seconds=1
            """.formatted(Ports.LOOPBACK);

    /// When Payara starts its services on several threads, it sometimes deadlocks in HK2 before the first deployment.
    private static final String SINGLE_THREADED_STARTUP = "-Dorg.glassfish.startupThreadPolicy=USE_NO_THREADS";

    @Override
    public String getName() {
        return "Payara Micro";
    }

    @Override
    public List<String> prepareJavaArguments(Path baseDirectory, int port, List<String> jvmOptions) throws IOException {
        Path preBootFile = Files.writeString(baseDirectory.resolve("pre-boot-commands.txt"), PRE_BOOT_COMMANDS);
        List<String> arguments = new ArrayList<>(List.of(SINGLE_THREADED_STARTUP));
        arguments.addAll(jvmOptions);
        arguments.addAll(List.of("-jar", jar.toString(), "--nohazelcast", "--disablephonehome"));
        arguments.addAll(List.of("--rootdir", baseDirectory.toString(), "--port", String.valueOf(port)));
        arguments.addAll(List.of("--prebootcommandfile", preBootFile.toString()));
        return arguments;
    }

    @Override
    public Path getDeploymentDirectory(Path baseDirectory) {
        return baseDirectory.resolve("autodeploy");
    }

    @Override
    public String getMarkerSuffix(DeploymentStatus status) {
        return switch (status) {
            case DEPLOYED -> "_deployed";
            case FAILED -> "_deployFailed";
            case UNDEPLOYED -> "_undeployed";
        };
    }
}
