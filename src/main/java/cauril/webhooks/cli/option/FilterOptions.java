package cauril.webhooks.cli.option;

import cauril.webhooks.cli.output.CommandException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The options that select events. Each maps to the API parameter of the same name.
public final class FilterOptions {
    @Option(names = "--state", paramLabel = "STATE", description = "pending, done, dead, skipped or dismissed.")
    @Nullable
    String state;

    @Option(names = "--failing", description = "Only events that are pending after a failed attempt.")
    boolean failing;

    @Option(names = "--group", paramLabel = "NAME", description = "An observer group. --state then applies to its job.")
    @Nullable
    String group;

    @Option(
            names = "--related",
            paramLabel = "ID",
            description = "An id that the event's object has or refers to, such as an order id.")
    @Nullable
    String relatedId;

    @Option(names = "--object", paramLabel = "ID", description = "The id of a payment, refund or other object.")
    @Nullable
    String objectId;

    @Option(names = "--cause", paramLabel = "TEXT", description = "The cause of the last failure, as `stats` shows it.")
    @Nullable
    String cause;

    @Option(names = "--unobserved", description = "Only events for which no group has had a job.")
    boolean unobserved;

    @Option(names = "--conflicts", description = "Only events whose id also arrived with a different body.")
    boolean conflicts;

    @Mixin
    EventRangeOptions rangeOptions;

    /// Returns a new mutable map.
    public Map<String, Object> toQueryParameters() {
        Map<String, Object> parameters = rangeOptions.toQueryParameters();
        addParameter(parameters, "state", state == null && failing ? "pending" : state);
        addParameter(parameters, "failing", failing ? "true" : null);
        addParameter(parameters, "group", group);
        addParameter(parameters, "related", relatedId);
        addParameter(parameters, "object", objectId);
        addParameter(parameters, "cause", cause);
        addParameter(parameters, "observed", unobserved ? "false" : null);
        addParameter(parameters, "conflicts", conflicts ? "true" : null);
        return parameters;
    }

    /// Adds the option `--{name}` unless `value` is null.
    public static void addParameter(Map<String, Object> parameters, String name, @Nullable String value) {
        if (value != null) {
            // Otherwise an unset shell variable would remove the filter, and a replay would match all events.
            if (value.isBlank()) {
                throw new CommandException("--" + name + " is empty. Specify a value, or omit the option.");
            }
            parameters.put(name, value);
        }
    }
}
