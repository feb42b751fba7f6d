package cauril.webhooks.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.EventTypes;
import cauril.webhooks.cli.option.EndpointOptions;
import cauril.webhooks.cli.option.FieldOverride;
import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.SendResult;
import cauril.webhooks.internal.text.LogSanitizer;
import cauril.webhooks.testing.TestEvent;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "trigger",
        header = "Signs and sends one sample event.",
        description = "Cauril does not document its resources, so this project defines the fields of the sample.")
final class TriggerCommand extends Subcommand {
    private static final List<String> DOCUMENTED_TYPES = EventTypes.namesOf(CaurilEvent.class);

    @Parameters(
            paramLabel = "TYPE",
            completionCandidates = TypeCandidates.class,
            description = "One of: ${COMPLETION-CANDIDATES}.")
    String eventType;

    @Option(
            names = "--set",
            paramLabel = "PATH=VALUE",
            description = "Sets a field of data.object, as in amount=1990 or payer.name=Ana. Repeatable.")
    List<String> fieldOverrides = new ArrayList<>();

    @Option(names = "--id", paramLabel = "ID", description = "The event id. Default: a generated id.")
    @Nullable
    String eventId;

    @Option(names = "--created-at", paramLabel = "TIME", description = "The created_at of the event. Default: now.")
    @Nullable
    Instant createdAt;

    @Option(names = "--live", description = "Sets livemode to true.")
    boolean livemode;

    @Option(names = "--unknown-type", description = "Allows a TYPE that Cauril does not document.")
    boolean allowUnknownType;

    @Option(names = "--print", description = "Prints the body and sends nothing.")
    boolean printOnly;

    @Mixin
    EndpointOptions endpointOptions;

    @Override
    public Integer call() throws IOException {
        TestEvent<?> event = createEvent();
        if (printOnly) {
            getOut().println(escapeNonAscii(new String(event.body(), UTF_8)));
            return ExitCodes.OK;
        }
        SendResult result = endpointOptions.createClient(getProcessContext()).sendBody(event.body());
        getOut().println(LogSanitizer.sanitize(eventType) + " " + LogSanitizer.sanitize(event.id()) + ": "
                + result.summary());
        result.hint().ifPresent(getErr()::println);
        return result.exitCode();
    }

    private TestEvent<?> createEvent() {
        if (!allowUnknownType && !DOCUMENTED_TYPES.contains(eventType)) {
            throw new CommandException("Cauril does not document the type " + LogSanitizer.sanitize(eventType)
                    + ". Use --unknown-type to send it, or use one of:\n  " + String.join("\n  ", DOCUMENTED_TYPES));
        }
        TestEvent<?> event = TestEvent.of(eventType).livemode(livemode);
        event = eventId == null ? event : event.id(eventId);
        event = createdAt == null ? event : event.createdAt(createdAt);
        for (String fieldOverride : fieldOverrides) {
            event = FieldOverride.parse(fieldOverride).applyTo(event);
        }
        return event;
    }

    /// Returns equivalent JSON in ASCII, so that the charset of the terminal cannot corrupt it.
    private static String escapeNonAscii(String json) {
        return json.chars()
                .mapToObj(c -> c < 0x7F ? Character.toString(c) : "\\u%04x".formatted(c))
                .collect(Collectors.joining());
    }

    static final class TypeCandidates implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return DOCUMENTED_TYPES.iterator();
        }
    }
}
