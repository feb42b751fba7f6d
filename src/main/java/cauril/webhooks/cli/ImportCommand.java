package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ApiClient;
import cauril.webhooks.cli.option.FilterOptions;
import cauril.webhooks.cli.option.InputFile;
import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.ProgressReporter;
import cauril.webhooks.internal.csv.IdFileException;
import cauril.webhooks.internal.csv.IdFileReader;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Imports the ids of events that another receiver has processed, so that they are duplicates.")
final class ImportCommand extends Subcommand {
    /// With typical ids, a request stays below 1 MB, which is the default limit of common proxies.
    private static final int IDS_PER_REQUEST = 20_000;

    private static final String HEADER = "event_id";

    @Parameters(paramLabel = "FILE", description = "One id per line, or CSV. - is standard input.")
    Path path;

    @Option(names = "--account", paramLabel = "NAME", description = "Required if the receiver has several accounts.")
    @Nullable
    String account;

    @Option(
            names = "--column",
            paramLabel = "COLUMN",
            description = "The header name or the number, from 1, of the column with the ids. Default: detected.")
    @Nullable
    String column;

    @Option(names = "--dry-run", description = "Prints the ids, one per line, and sends nothing.")
    boolean dryRun;

    @Mixin
    ApiClient apiClient;

    private final AtomicLong importedCount = new AtomicLong();
    private final AtomicLong knownCount = new AtomicLong();

    @Override
    public Integer call() throws IOException, InterruptedException {
        InputFile file = new InputFile(path, getProcessContext());
        try (InputStream input = file.openStream()) {
            Stream<String> ids = IdFileReader.readIds(input, column);
            if (dryRun) {
                ids.forEachOrdered(getOut()::println);
            } else {
                sendIds(ids);
            }
        } catch (IdFileException e) {
            throw new CommandException(file.getDisplayName() + ": "
                    + String.valueOf(e.getMessage()).replace("pecify column", "pecify --column"));
        } catch (UncheckedIOException e) {
            throw CommandException.of(Objects.requireNonNull(e.getCause()));
        }
        return ExitCodes.OK;
    }

    private void sendIds(Stream<String> ids) throws IOException, InterruptedException {
        Map<String, Object> parameters = new HashMap<>(Map.of("column", HEADER));
        FilterOptions.addParameter(parameters, "account", account);
        Iterator<List<String>> batches =
                ids.gather(Gatherers.windowFixed(IDS_PER_REQUEST)).iterator();
        try (var _ = ProgressReporter.start(getErr(), this::formatCounts)) {
            while (batches.hasNext()) {
                // A valid id has no character that CSV would quote.
                String csv = HEADER + "\n" + String.join("\n", batches.next());
                JsonObject result = apiClient.sendCsv("import", parameters, csv);
                importedCount.addAndGet(result.getInt("imported"));
                knownCount.addAndGet(result.getInt("known"));
            }
        } catch (RuntimeException e) {
            getErr().println("The import stopped after " + formatCounts() + ". It is safe to repeat.");
            throw e;
        }
        getOut().println("Imported " + formatCounts() + ".");
    }

    private String formatCounts() {
        return importedCount + " new and " + knownCount + " already known ids";
    }
}
