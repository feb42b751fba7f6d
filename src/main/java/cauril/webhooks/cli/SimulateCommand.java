package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ArgumentConverters;
import cauril.webhooks.cli.option.SecretOptions;
import cauril.webhooks.cli.option.TimeoutOption;
import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.cli.output.ConnectionErrors;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.Hints;
import cauril.webhooks.cli.output.ProgressReporter;
import cauril.webhooks.cli.simulate.SentEvent;
import cauril.webhooks.cli.simulate.SimulationConfig;
import cauril.webhooks.cli.simulate.SimulationReport;
import cauril.webhooks.cli.simulate.Simulator;
import cauril.webhooks.signature.Secret;
import jakarta.json.Json;
import jakarta.json.JsonBuilderFactory;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        header = "Simulates Cauril's deliveries to any receiver of yours.",
        description = "Sends the lifecycles of payments, refunds, subscriptions and invoices, with duplicates and"
                + " out of order. Retries on Cauril's schedule, accelerated, then resends the exhausted events."
                + " The fields of the resources are defined by this project, not by Cauril.")
final class SimulateCommand extends Subcommand {
    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = ArgumentConverters.DEFAULT_URL,
            description = "The endpoint URL. Repeat it to distribute the deliveries. Default: ${DEFAULT-VALUE}.")
    List<URI> urls;

    @Option(names = "--every-url", description = "Sends every event to every URL.")
    boolean everyUrl;

    @Option(
            names = "--events",
            paramLabel = "N",
            description = "The number of distinct events. Default: ${DEFAULT-VALUE}.")
    int eventCount = SimulationConfig.DEFAULT_EVENT_COUNT;

    @Option(
            names = "--objects",
            paramLabel = "N",
            description = "The number of distinct objects. Default: about a third of --events.")
    int objectCount;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The same seed generates the same events. Default: random.")
    long seed = ThreadLocalRandom.current().nextInt(1_000_000_000);

    @Option(names = "--concurrency", paramLabel = "N", description = "Concurrent requests. Default: ${DEFAULT-VALUE}.")
    int concurrency = SimulationConfig.DEFAULT_CONCURRENCY;

    @Option(
            names = "--duplicates",
            paramLabel = "PERCENT",
            description = "Events sent twice. Default: ${DEFAULT-VALUE}.")
    int duplicatePercent = SimulationConfig.DEFAULT_DUPLICATE_PERCENT;

    @Option(
            names = "--disorder",
            paramLabel = "PERCENT",
            description = "Events sent out of order. Default: ${DEFAULT-VALUE}.")
    int disorderPercent = SimulationConfig.DEFAULT_DISORDER_PERCENT;

    @Option(
            names = "--speed",
            paramLabel = "FACTOR",
            description = "Divides the retry delays. Default: ${DEFAULT-VALUE}, which reduces 72 hours to 26 seconds.")
    int speedFactor = SimulationConfig.DEFAULT_SPEED_FACTOR;

    @Option(names = "--rate", paramLabel = "N", description = "New events per second. Default: no limit.")
    int eventsPerSecond;

    @Option(names = "--no-resend", description = "Does not resend exhausted events.")
    boolean noResend;

    @Option(names = "--live", description = "Sets livemode to true.")
    boolean livemode;

    @Option(names = "--record", paramLabel = "FILE", description = "Writes the result of each event, as JSON Lines.")
    @Nullable
    Path recordFile;

    @Mixin
    SecretOptions secretOptions;

    @Mixin
    TimeoutOption timeoutOption;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Simulator simulator = createSimulator();
        SimulationReport report;
        try (Writer recordWriter = recordFile == null ? Writer.nullWriter() : Files.newBufferedWriter(recordFile);
                var _ = ProgressReporter.start(getErr(), simulator::formatProgress)) {
            getOut().println("Seed " + seed + ". The resources are this project's samples, not Cauril's.");
            report = simulator.run();
            if (recordFile != null) {
                writeEvents(report.events(), recordWriter);
            }
        }
        getOut().print(report.formatTable());
        getOut().flush();
        report.skippedInMode().map(Hints::formatSkippedHint).ifPresent(getErr()::println);
        Set<String> responses = report.responseCounts().keySet();
        if (responses.stream().allMatch(response -> response.startsWith(ConnectionErrors.PREFIX))) {
            getErr().println(Hints.formatNoResponseHint(urls.getFirst()));
            return ExitCodes.NO_RESPONSE;
        }
        if (report.acknowledgedCount() < eventCount) {
            return ExitCodes.FAILED;
        }
        if (responses.stream().anyMatch(response -> response.matches("2\\d\\d \\(an HTML page\\)"))) {
            getErr().println("A 2xx response with HTML may be a login page."
                    + " Run `check` to test whether the endpoint verifies signatures.");
            return ExitCodes.UNEXPECTED_RESPONSE;
        }
        return ExitCodes.OK;
    }

    private Simulator createSimulator() throws IOException {
        Secret secret = secretOptions.resolveSecrets(getProcessContext()).getSigningSecret();
        try {
            return new SimulationConfig(urls, secret)
                    .everyUrl(everyUrl)
                    .events(eventCount)
                    .objects(objectCount)
                    .seed(seed)
                    .concurrency(concurrency)
                    .duplicates(duplicatePercent)
                    .disorder(disorderPercent)
                    .speed(speedFactor)
                    .rate(eventsPerSecond)
                    .resend(!noResend)
                    .livemode(livemode)
                    .timeout(timeoutOption.getTimeout())
                    .createSimulator();
        } catch (IllegalArgumentException e) {
            throw new CommandException("--" + e.getMessage());
        }
    }

    private static void writeEvents(List<SentEvent> events, Writer writer) throws IOException {
        JsonBuilderFactory builderFactory = Json.createBuilderFactory(Map.of());
        for (SentEvent event : events) {
            JsonObject line = builderFactory
                    .createObjectBuilder()
                    .add("id", event.id())
                    .add("type", event.type())
                    .add("object_id", event.objectId())
                    .add("created_at", event.createdAt().toString())
                    .add("fate", event.status().toExternalName())
                    .add("requests", event.requestCount())
                    .build();
            writer.write(line + "\n");
        }
    }
}
