package cauril.webhooks.internal.admin.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/// Reads the templates and assets in the jar.
final class ClasspathResources {
    private ClasspathResources() {}

    /// @param name a constant, never a value from a request
    static String readText(String name) {
        try (InputStream input = Objects.requireNonNull(ClasspathResources.class.getResourceAsStream(name), name)) {
            return new String(input.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
