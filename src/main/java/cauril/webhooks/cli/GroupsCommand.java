package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ApiClient;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.TablePrinter;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "groups", description = "Lists a receiver's observer groups with their job counts.")
final class GroupsCommand extends Subcommand {
    @Option(
            names = "--delete",
            paramLabel = "GROUP",
            description = "First deletes a group that no live node has. Its unfinished jobs never run.")
    @Nullable
    String groupToDelete;

    @Option(names = "--json", description = "Prints each group as one line of JSON.")
    boolean jsonOutput;

    @Mixin
    ApiClient apiClient;

    @Override
    public Integer call() throws IOException, InterruptedException {
        JsonObject response = groupToDelete == null
                ? apiClient.sendGet("groups", Map.of())
                : apiClient.sendPost(ApiClient.formatGroupPath(groupToDelete, "delete"), Map.of());
        List<JsonObject> groups = TablePrinter.getRows(response, "groups");
        if (jsonOutput) {
            groups.forEach(getOut()::println);
        } else {
            TablePrinter.printRows(
                    getOut(), groups, "name", "after", "live_nodes", "pending", "failing", "dead", "unrunnable");
        }
        return ExitCodes.OK;
    }
}
