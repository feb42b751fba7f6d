package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ApiClient;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.TablePrinter;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "stats", description = "Shows a receiver's event counts by state, and its failures by cause.")
final class StatsCommand extends Subcommand {
    @Option(names = "--json", description = "Prints the counts as JSON.")
    boolean jsonOutput;

    @Mixin
    ApiClient apiClient;

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintWriter out = getOut();
        JsonObject stats = apiClient.sendGet("stats", Map.of());
        if (jsonOutput) {
            out.println(stats);
            return ExitCodes.OK;
        }
        TablePrinter.printFields(out, stats);
        List<JsonObject> causes = TablePrinter.getRows(apiClient.sendGet("causes", Map.of()), "causes");
        if (!causes.isEmpty()) {
            out.println();
            TablePrinter.printRows(out, causes, "events", "state", "newest", "group", "cause");
        }
        List<JsonObject> accounts = TablePrinter.getRows(apiClient.sendGet("accounts", Map.of()), "accounts");
        if (accounts.size() > 1) {
            out.println();
            TablePrinter.printRows(out, accounts, "name", "pending", "done", "dead", "skipped", "dismissed");
        }
        return ExitCodes.OK;
    }
}
