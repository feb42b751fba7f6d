package cauril.webhooks.cli.option;

import java.time.Duration;
import picocli.CommandLine.Option;

/// The `--timeout` option of the commands that send webhook requests.
public final class TimeoutOption {
    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "30s",
            description = "The timeout of each request. Default: ${DEFAULT-VALUE}.")
    Duration timeout;

    public Duration getTimeout() {
        return timeout;
    }
}
