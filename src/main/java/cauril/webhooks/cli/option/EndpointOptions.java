package cauril.webhooks.cli.option;

import java.io.IOException;
import java.net.URI;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The options for the endpoint that `trigger` and `send` deliver to.
public final class EndpointOptions {
    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = ArgumentConverters.DEFAULT_URL,
            description = "The endpoint URL. Default: ${DEFAULT-VALUE}.")
    URI url;

    @Mixin
    SecretOptions secretOptions;

    @Mixin
    TimeoutOption timeoutOption;

    @Option(
            names = "--any-receiver",
            description = "Treats any 2xx as success, not only the responses of cauril-webhooks.")
    boolean anyReceiver;

    public EndpointClient createClient(ProcessContext process) throws IOException {
        return new EndpointClient(url, secretOptions.resolveSecrets(process), timeoutOption.getTimeout(), anyReceiver);
    }
}
