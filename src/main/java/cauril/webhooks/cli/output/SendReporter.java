package cauril.webhooks.cli.output;

import java.io.PrintWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// The output of `send`: one line for each of the first 20 requests and for every failure, then the counts.
public final class SendReporter {
    private static final int MAX_LISTED_RESULTS = 20;
    private static final int MAX_HINTS = 20;

    private final PrintWriter out;
    private final PrintWriter err;
    private final Map<String, Long> countsByCategory = new LinkedHashMap<>();
    private final Set<String> printedHints = new HashSet<>();
    private long sentCount;
    private int exitCode = ExitCodes.OK;

    public SendReporter(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    /// Returns whether to continue sending, which is false after a request without a response.
    public synchronized boolean recordResult(String location, SendResult result) {
        boolean delivered = result.exitCode() == ExitCodes.OK;
        if (++sentCount <= MAX_LISTED_RESULTS || !delivered) {
            out.println(location + ": " + result.summary());
        }
        countsByCategory.merge(getCategory(result), 1L, Long::sum);
        result.hint()
                .filter(hint -> printedHints.size() < MAX_HINTS && printedHints.add(hint))
                .ifPresent(err::println);
        exitCode = delivered ? exitCode : result.exitCode();
        if (result.exitCode() == ExitCodes.NO_RESPONSE && sentCount > 1) {
            err.println("Stopped at " + location
                    + ". It is safe to send all events again: those already received are duplicates.");
        }
        return result.exitCode() != ExitCodes.NO_RESPONSE;
    }

    public synchronized String formatCounts() {
        return sentCount + " sent"
                + countsByCategory.entrySet().stream()
                        .map(entry -> ", " + entry.getValue() + " " + entry.getKey())
                        .collect(Collectors.joining());
    }

    /// Prints the counts and returns the exit code.
    public synchronized int printSummary() {
        if (sentCount == 0) {
            throw new CommandException("No event to send: the directories contain no event files.");
        }
        if (sentCount > 1) {
            out.println(formatCounts());
        }
        return exitCode;
    }

    private static String getCategory(SendResult result) {
        if (result.exitCode() != ExitCodes.OK) {
            return "failed";
        }
        return switch (result.summary()) {
            case "200 accepted" -> "accepted";
            case "200 duplicate" -> "duplicate";
            default -> result.summary().endsWith(", skipped") ? "skipped" : "acknowledged";
        };
    }
}
