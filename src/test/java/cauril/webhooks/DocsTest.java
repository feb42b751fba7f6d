package cauril.webhooks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DocsTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)]+)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final List<String> SOURCES = Stream.of("src", "examples")
            .flatMap(directory -> listFiles(directory, ".java"))
            .map(file -> normalizeCode(readFile(file)))
            .toList();

    static Stream<Path> listPages() {
        return Stream.concat(Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")), listFiles("docs", ".md"));
    }

    @ParameterizedTest
    @MethodSource("listPages")
    void everyJavaExampleOccursInTestedSource(Path page) {
        assertThat(findMatches(JAVA_BLOCK, page)
                        .filter(block -> SOURCES.stream().noneMatch(source -> source.contains(normalizeCode(block)))))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("listPages")
    void everyLinkTargetExists(Path page) {
        assertThat(findMatches(LOCAL_LINK, page).filter(link -> !hasTarget(page, link)))
                .isEmpty();
    }

    private static boolean hasTarget(Path page, String link) {
        String[] parts = link.split("#", 2);
        Path file = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(file)
                && (parts.length == 1
                        || findMatches(HEADING, file).map(DocsTest::toAnchor).anyMatch(parts[1]::equals));
    }

    private static String toAnchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static Stream<String> findMatches(Pattern pattern, Path page) {
        return pattern.matcher(readFile(page)).results().map(match -> match.group(1));
    }

    /// Removes imports and whitespace from `code`.
    private static String normalizeCode(String code) {
        return code.lines()
                .filter(line -> !line.startsWith("import "))
                .collect(joining())
                .replaceAll("\\s", "");
    }

    private static String readFile(Path file) {
        return Unchecked.get(() -> Files.readString(file));
    }

    private static Stream<Path> listFiles(String directory, String suffix) {
        return Unchecked.get(() -> {
            try (Stream<Path> all = Files.walk(Path.of(directory))) {
                return all.filter(file -> file.toString().endsWith(suffix)).sorted().toList().stream();
            }
        });
    }
}
