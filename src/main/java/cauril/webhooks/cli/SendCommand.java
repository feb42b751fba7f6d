package cauril.webhooks.cli;

import cauril.webhooks.cli.option.EndpointClient;
import cauril.webhooks.cli.option.EndpointOptions;
import cauril.webhooks.cli.option.InputFile;
import cauril.webhooks.cli.output.ProgressReporter;
import cauril.webhooks.cli.output.SendReporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        header = "Signs and sends events from files, without changing their bytes.",
        description = "Sends them sequentially, in order. Continues after a rejected request, and stops at the first"
                + " request without a response.")
final class SendCommand extends Subcommand {
    private static final String EVENT_FILE_REGEX = "(?is)[^.].*\\.(json|jsonl|ndjson)";

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "One event; or one event per line, if it is named *.jsonl or *.ndjson; or a directory of"
                    + " such files and *.json, sent in name order; or - for standard input.")
    List<Path> paths;

    @Option(names = "--lines", description = "Reads one event per line from every FILE, regardless of its name.")
    boolean jsonLines;

    @Mixin
    EndpointOptions endpointOptions;

    @Override
    public Integer call() throws IOException {
        List<InputFile> inputs = listFiles().stream()
                .map(file -> new InputFile(file, getProcessContext()))
                .toList();
        EndpointClient client = endpointOptions.createClient(getProcessContext());
        for (InputFile input : inputs) {
            input.checkEventFile();
        }
        SendReporter reporter = new SendReporter(getOut(), getErr());
        InputFile.BodyConsumer sender = (location, body) -> reporter.recordResult(location, client.sendBody(body));
        try (var _ = ProgressReporter.start(getErr(), reporter::formatCounts)) {
            for (InputFile input : inputs) {
                boolean oneEventPerLine = jsonLines || input.hasJsonLinesExtension();
                boolean shouldContinue = oneEventPerLine
                        ? input.readLines(sender)
                        : sender.accept(input.getDisplayName(), input.readBytes());
                if (!shouldContinue) {
                    break;
                }
            }
        }
        return reporter.printSummary();
    }

    /// Resolves all `paths` before the first request, so that nothing is sent if one of them does not exist.
    private List<Path> listFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                files.addAll(listEventFiles(path));
            } else if (Files.exists(path) || path.toString().equals("-")) {
                files.add(path);
            } else {
                throw new NoSuchFileException(path.toString());
            }
        }
        return files;
    }

    private List<Path> listEventFiles(Path directory) throws IOException {
        try (Stream<Path> listing = Files.list(directory)) {
            List<Path> entries = listing.sorted().toList();
            List<Path> eventFiles = entries.stream()
                    .filter(file -> Files.isRegularFile(file)
                            && file.getFileName().toString().matches(EVENT_FILE_REGEX))
                    .toList();
            if (eventFiles.size() < entries.size()) {
                getErr().println("Ignored in " + directory + ": " + (entries.size() - eventFiles.size())
                        + " that are directories, hidden, or not *.json, *.jsonl or *.ndjson.");
            }
            return eventFiles;
        }
    }
}
