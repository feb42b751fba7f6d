package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ApiClient;
import cauril.webhooks.cli.option.EventRangeOptions;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.TablePrinter;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backfill",
        description = "Creates jobs in one group for the stored events that it never had. --since is required.")
final class BackfillCommand extends Subcommand {
    @Parameters(paramLabel = "GROUP", description = "The name of an observer group.")
    String group;

    @Mixin
    EventRangeOptions rangeOptions;

    @Option(names = "--dry-run", description = "Counts the jobs and does not create them.")
    boolean dryRun;

    @Mixin
    ApiClient apiClient;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, Object> parameters = rangeOptions.toQueryParameters();
        parameters.put("dry-run", dryRun);
        TablePrinter.printFields(
                getOut(), apiClient.sendPost(ApiClient.formatGroupPath(group, "backfill"), parameters));
        return ExitCodes.OK;
    }
}
