package cauril.webhooks.internal.csv;

import cauril.webhooks.internal.text.LogSanitizer;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads event ids from a list with one id per line, or from a CSV export, in constant memory.
///
/// The encoding is UTF-8 unless a byte order mark says otherwise. The separator, the header and the column are
/// detected from the first rows.
public final class IdFileReader {
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int SAMPLE_ROWS = 50;
    private static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|');
    private static final Pattern PREFIXED_ID = Pattern.compile(IdColumn.ID_PREFIX + "[\\w-]+");

    /// The ruler and the row count that `psql` and `mysql` print.
    private static final Pattern DECORATION = Pattern.compile("[-+=]{3,}|\\(\\d+ rows?\\)");

    /// Excludes separators, quotes and the replacement character, which are the traces of a misread file, and
    /// numbers that a spreadsheet has rounded.
    private static final Pattern VALID_ID =
            Pattern.compile("(?!\\d[.,]\\d+E\\+\\d+$|NULL$)[^\\s\\p{C}\\uFFFD,;|\"'\\\\]{1,255}");

    private IdFileReader() {}

    /// Returns the ids in `input`, lazily. The stream throws [IdFileException] at the first invalid row, and
    /// [UncheckedIOException] if `input` fails.
    ///
    /// @param column a header name, a column number from 1, or null to detect the column
    public static Stream<String> readIds(InputStream input, @Nullable String column) throws IOException {
        byte[] start = input.readNBytes(SAMPLE_BYTES);
        char separator = SEPARATORS.stream()
                .max(Comparator.<Character>comparingLong(each -> countIdRows(readSample(start, each)))
                        .thenComparingLong(each -> countSplitRows(readSample(start, each))))
                .orElseThrow();
        List<CsvRecord> sample = readSample(start, separator);
        if (sample.isEmpty()) {
            throw new IdFileException(
                    "The file is empty or has misplaced quotes, expected one event id per line, or CSV.");
        }
        IdColumn idColumn = IdColumn.findColumn(sample, column);
        Iterator<CsvRecord> rows = createBuilder(separator)
                .allowUnclosedQuote(false)
                .ofCsvRecord(new SequenceInputStream(new ByteArrayInputStream(start), input))
                .iterator();
        return Stream.generate(() -> readRow(rows))
                .takeWhile(Objects::nonNull)
                .filter(row -> row.getStartingLineNumber() > idColumn.headerLineNumber() && isDataRow(row))
                .map(row -> parseId(row, idColumn));
    }

    private static CsvReader.CsvReaderBuilder createBuilder(char separator) {
        return CsvReader.builder()
                .detectBomHeader(true)
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(true);
    }

    /// Returns no row if `start` is not valid CSV with `separator`. `start` may end within a row.
    private static List<CsvRecord> readSample(byte[] start, char separator) {
        try {
            return createBuilder(separator)
                    .allowUnclosedQuote(true)
                    .ofCsvRecord(new ByteArrayInputStream(start))
                    .stream()
                    .filter(IdFileReader::isDataRow)
                    .limit(SAMPLE_ROWS)
                    .toList();
        } catch (CsvParseException _) {
            return List.of();
        }
    }

    private static long countIdRows(List<CsvRecord> rows) {
        return rows.stream()
                .filter(row -> row.getFields().stream().map(String::strip).anyMatch(PREFIXED_ID.asMatchPredicate()))
                .count();
    }

    private static long countSplitRows(List<CsvRecord> rows) {
        return rows.stream().filter(row -> row.getFieldCount() > 1).count();
    }

    private static @Nullable CsvRecord readRow(Iterator<CsvRecord> rows) {
        try {
            return rows.hasNext() ? rows.next() : null;
        } catch (CsvParseException e) {
            throw new IdFileException("The file is not valid CSV. Check its quotes. "
                    + LogSanitizer.sanitize(String.valueOf(e.getMessage())));
        }
    }

    private static boolean isDataRow(CsvRecord row) {
        return !row.getFields().stream().allMatch(String::isBlank)
                && !DECORATION.matcher(row.getField(0)).matches();
    }

    private static String parseId(CsvRecord row, IdColumn column) {
        String id = IdColumn.getField(row, column.index());
        if (!VALID_ID.matcher(id).matches()) {
            throw createRowException(
                    row,
                    id,
                    "is not an event id. Correct or delete that line."
                            + (id.contains("\0") ? " Save the file as UTF-8." : ""));
        }
        if (column.prefixRequired() && !id.startsWith(IdColumn.ID_PREFIX)) {
            throw createRowException(
                    row,
                    id,
                    "does not start with " + IdColumn.ID_PREFIX
                            + " like the other ids. Correct that line, or specify column, as a header name or a number from 1.");
        }
        return id;
    }

    private static IdFileException createRowException(CsvRecord row, String value, String problem) {
        return new IdFileException(
                "Line " + row.getStartingLineNumber() + ": \"" + LogSanitizer.sanitize(value) + "\" " + problem);
    }
}
