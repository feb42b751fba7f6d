package cauril.webhooks.cli.option;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The filters that a backfill supports. Each maps to the API parameter of the same name.
public final class EventRangeOptions {
    @Option(names = "--type", paramLabel = "TYPE", description = "An event type, such as payment.succeeded.")
    @Nullable
    String eventType;

    @Option(names = "--account", paramLabel = "NAME", description = "The account that received the event.")
    @Nullable
    String account;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Received at or after TIME. UTC unless it has an offset.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Received before TIME.")
    @Nullable
    String until;

    /// Returns a new mutable map.
    public Map<String, Object> toQueryParameters() {
        Map<String, Object> parameters = new LinkedHashMap<>();
        FilterOptions.addParameter(parameters, "type", eventType);
        FilterOptions.addParameter(parameters, "account", account);
        FilterOptions.addParameter(parameters, "since", since);
        FilterOptions.addParameter(parameters, "until", until);
        return parameters;
    }
}
