package cauril.webhooks.internal.csv;

import cauril.webhooks.internal.text.LogSanitizer;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The position of the event ids in a file. A wrong column would import no real id, and the events would be
/// processed again, so an ambiguous file is rejected.
///
/// @param headerLineNumber the line of the header, or 0. The lines above it are titles.
/// @param prefixRequired whether the column was selected by [#ID_PREFIX], so that any other value is a shifted row
record IdColumn(int index, long headerLineNumber, boolean prefixRequired) {
    static final String ID_PREFIX = "evt_";

    private static final Pattern ID_HEADER = Pattern.compile("[a-z]*ids?|id[a-z]*evento|evento?s?");
    private static final Pattern EVENT_ID_HEADER = Pattern.compile("[a-z]*eventid");

    /// @param sample the first rows of the file
    /// @param column a header name, a column number from 1, or null to detect the column
    static IdColumn findColumn(List<CsvRecord> sample, @Nullable String column) {
        if (column != null) {
            return column.matches("[1-9]\\d{0,3}")
                    ? createColumn(sample, Integer.parseInt(column) - 1, false)
                    : findByHeader(sample, column::equalsIgnoreCase)
                            .orElseThrow(() -> new IdFileException("No column has the header \""
                                    + LogSanitizer.sanitize(column) + "\". Give a column number instead, from 1."));
        }
        List<Integer> filledIndexes = findIndexes(sample, field -> !field.isEmpty());
        if (filledIndexes.size() == 1) {
            return createColumn(sample, filledIndexes.getFirst(), false);
        }
        List<Integer> prefixedIndexes = findIndexes(sample, field -> field.startsWith(ID_PREFIX));
        if (prefixedIndexes.size() == 1) {
            return createColumn(sample, prefixedIndexes.getFirst(), true);
        }
        Predicate<String> isEventIdHeader = field -> matchesHeader(EVENT_ID_HEADER, field);
        return findByHeader(sample, isEventIdHeader)
                .filter(_ -> findIndexes(sample, isEventIdHeader).size() == 1)
                .orElseThrow(() -> new IdFileException("The file has " + filledIndexes.size()
                        + " columns, and the one with the event ids is not evident. Specify column, as a header name"
                        + " or a number from 1."));
    }

    /// Returns the field without surrounding whitespace, or an empty string if `row` is shorter.
    static String getField(CsvRecord row, int index) {
        return index < row.getFieldCount()
                ? row.getField(index).replace('\u00A0', ' ').strip()
                : "";
    }

    private static IdColumn createColumn(List<CsvRecord> sample, int index, boolean prefixRequired) {
        long headerLineNumber = sample.stream()
                .takeWhile(row -> !getField(row, index).startsWith(ID_PREFIX))
                .filter(row -> matchesHeader(ID_HEADER, getField(row, index)))
                .mapToLong(CsvRecord::getStartingLineNumber)
                .findFirst()
                .orElse(0);
        return new IdColumn(index, headerLineNumber, prefixRequired);
    }

    private static Optional<IdColumn> findByHeader(List<CsvRecord> sample, Predicate<String> isHeader) {
        return sample.stream()
                .flatMap(row -> findIndexes(List.of(row), isHeader).stream()
                        .map(index -> new IdColumn(index, row.getStartingLineNumber(), false)))
                .findFirst();
    }

    /// Returns the indexes of the columns in which some field satisfies `predicate`.
    private static List<Integer> findIndexes(List<CsvRecord> rows, Predicate<String> predicate) {
        return rows.stream()
                .flatMap(row -> IntStream.range(0, row.getFieldCount())
                        .filter(index -> predicate.test(getField(row, index)))
                        .boxed())
                .distinct()
                .toList();
    }

    private static boolean matchesHeader(Pattern pattern, String field) {
        return pattern.matcher(field.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""))
                .matches();
    }
}
