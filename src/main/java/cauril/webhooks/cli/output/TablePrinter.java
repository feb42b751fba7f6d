package cauril.webhooks.cli.output;

import cauril.webhooks.internal.text.LogSanitizer;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Prints API responses in columns. The values are untrusted, so control characters are escaped.
public final class TablePrinter {
    private TablePrinter() {}

    public static void printRows(PrintWriter out, List<JsonObject> rows, String... fields) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(Stream.of(fields).map(field -> field.toUpperCase(Locale.ROOT)).toList());
        rows.forEach(row -> lines.add(
                Stream.of(fields).map(field -> formatValue(row.get(field))).toList()));
        printAligned(out, lines);
    }

    /// Prints one line for each field of `object`, except `excludedFields`.
    public static void printFields(PrintWriter out, JsonObject object, String... excludedFields) {
        printAligned(
                out,
                object.entrySet().stream()
                        .filter(field -> !List.of(excludedFields).contains(field.getKey()))
                        .map(field -> List.of(LogSanitizer.sanitize(field.getKey()), formatValue(field.getValue())))
                        .toList());
    }

    public static List<JsonObject> getRows(JsonObject response, String arrayField) {
        return response.getJsonArray(arrayField).getValuesAs(JsonObject.class);
    }

    private static void printAligned(PrintWriter out, List<List<String>> lines) {
        Map<Integer, Integer> columnWidths = new HashMap<>();
        for (List<String> line : lines) {
            IntStream.range(0, line.size())
                    .forEach(i -> columnWidths.merge(i, line.get(i).length(), Math::max));
        }
        for (List<String> line : lines) {
            out.println(IntStream.range(0, line.size())
                    .mapToObj(i -> String.format("%-" + (columnWidths.getOrDefault(i, 0) + 2) + "s", line.get(i)))
                    .collect(Collectors.joining())
                    .stripTrailing());
        }
    }

    private static String formatValue(@Nullable JsonValue value) {
        if (value == null || value.equals(JsonValue.NULL)) {
            return "-";
        }
        return LogSanitizer.sanitize(value instanceof JsonString string ? string.getString() : value.toString());
    }
}
