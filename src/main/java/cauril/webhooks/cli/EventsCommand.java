package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ApiClient;
import cauril.webhooks.cli.option.FilterOptions;
import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.TablePrinter;
import cauril.webhooks.internal.text.LogSanitizer;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "events", description = "Lists a receiver's events, newest first, or shows one with its attempts.")
final class EventsCommand extends Subcommand {
    private static final int MAX_PAGE_SIZE = 1000;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "An event id.")
    @Nullable
    String eventId;

    @Mixin
    FilterOptions filterOptions;

    @Option(
            names = "--limit",
            paramLabel = "N",
            defaultValue = "50",
            description = "The maximum number of events. Default: ${DEFAULT-VALUE}.")
    int limit;

    @Option(names = "--json", description = "Prints each event as one line of JSON.")
    boolean jsonOutput;

    @Mixin
    ApiClient apiClient;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, Object> parameters = filterOptions.toQueryParameters();
        if (eventId == null) {
            listEvents(parameters);
        } else if (Set.of("account").containsAll(parameters.keySet())) {
            parameters.put("id", eventId);
            printEvent(apiClient.sendGet("event", parameters));
        } else {
            throw new CommandException("Specify an event id or filters, not both. Only --account applies to an id.");
        }
        return ExitCodes.OK;
    }

    private void listEvents(Map<String, Object> parameters) throws IOException, InterruptedException {
        PrintWriter out = getOut();
        int remainingCount = limit;
        String cursor = "";
        while (cursor != null) {
            parameters.put("cursor", cursor);
            parameters.put("limit", Math.min(remainingCount, MAX_PAGE_SIZE));
            JsonObject page = apiClient.sendGet("events", parameters);
            List<JsonObject> events = TablePrinter.getRows(page, "events");
            if (jsonOutput) {
                events.forEach(out::println);
            } else if (events.isEmpty()) {
                out.println("No event matches.");
            } else {
                TablePrinter.printRows(out, events, "received_at", "state", "id", "type", "object", "account", "cause");
            }
            remainingCount -= events.size();
            cursor = page.isNull("next") ? null : page.getString("next");
            if (cursor != null && remainingCount == 0) {
                getErr().println("More events match. Increase --limit to list them.");
                return;
            }
        }
    }

    private void printEvent(JsonObject event) {
        PrintWriter out = getOut();
        if (jsonOutput) {
            out.println(event);
            return;
        }
        TablePrinter.printFields(out, event, "jobs", "attempts", "actions");
        List<JsonObject> jobs = TablePrinter.getRows(event, "jobs");
        if (!jobs.isEmpty()) {
            out.println();
            TablePrinter.printRows(out, jobs, "group", "state", "next_attempt_at", "wait_reason", "cause");
        }
        List<JsonObject> attempts = TablePrinter.getRows(event, "attempts");
        if (!attempts.isEmpty()) {
            out.println();
            TablePrinter.printRows(
                    out, attempts, "number", "outcome", "started_at", "millis", "node", "group", "cause");
            attempts.getLast()
                    .getString("error", "")
                    .lines()
                    .forEach(line -> out.println("  " + LogSanitizer.sanitize(line.replace("\t", "    "))));
        }
    }
}
