package cauril.webhooks.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LogSanitizerTest {
    @Test
    void controlCharactersAreEscaped() {
        assertThat(LogSanitizer.sanitize("Año\r\n\033[2J\0")).isEqualTo("Año\\u000d\\u000a\\u001b[2J\\u0000");
    }

    @Test
    void textIsTruncatedTo300CodePoints() {
        assertThat(LogSanitizer.sanitize("🧾".repeat(301))).isEqualTo("🧾".repeat(300) + "...");
    }
}
