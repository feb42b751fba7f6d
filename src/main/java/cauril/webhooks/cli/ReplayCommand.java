package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ApiClient;
import cauril.webhooks.cli.option.FilterOptions;
import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.internal.text.LogSanitizer;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Replays one event, or all events that match the filters, and restarts the retry schedule.")
final class ReplayCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "An event id.")
    @Nullable
    String eventId;

    @Option(names = "--force", description = "With an id: replays an event that is done, which repeats its effects.")
    boolean force;

    @Mixin
    FilterOptions filterOptions;

    @Option(names = "--dry-run", description = "With filters: counts the events and does not replay them.")
    boolean dryRun;

    @Mixin
    ApiClient apiClient;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, Object> parameters = filterOptions.toQueryParameters();
        if (eventId != null && Set.of("account", "group").containsAll(parameters.keySet()) && !dryRun) {
            parameters.putAll(Map.of("id", eventId, "force", force));
            apiClient.sendPost("event/replay", parameters);
            getOut().println("Replaying " + LogSanitizer.sanitize(eventId) + ".");
        } else if (eventId == null && parameters.containsKey("state") && !force) {
            parameters.put("dry-run", dryRun);
            long count = apiClient
                    .sendPost("replay", parameters)
                    .getJsonNumber("count")
                    .longValue();
            getOut().println((dryRun ? "Would replay " : "Replaying ") + count + (count == 1 ? " event." : " events."));
        } else {
            throw new CommandException("Specify either an event id, optionally with --account, --group and --force,"
                    + " or --state, optionally with more filters and --dry-run.");
        }
        return ExitCodes.OK;
    }
}
