package cauril.webhooks.host;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Reads `docs/install.md` and `docs/datasource.md`, so that the tests run the text that readers copy.
final class InstallGuide {
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```\\w*\\n(.*?)^```$");

    private InstallGuide() {}

    /// Returns the only code block that contains `text`.
    static String getCodeBlock(String text) {
        List<String> blocks = Stream.of("docs/install.md", "docs/datasource.md")
                .map(page -> Unchecked.get(() -> Files.readString(Path.of(page))))
                .flatMap(pageText -> CODE_BLOCK.matcher(pageText).results())
                .map(match -> match.group(1))
                .filter(block -> block.contains(text))
                .toList();
        assertThat(blocks).as("code blocks that contain %s", text).hasSize(1);
        return blocks.getFirst();
    }
}
