package cauril.webhooks.internal.telemetry;

import cauril.webhooks.signature.Secrets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Identifies a secret of an account by its position. Any value derived from its text would allow offline guessing.
///
/// @param previous whether the secret is in `previous-secret`, and not in `secret` or `secret-file`
/// @param index the zero-based index in that setting or file, without comments and blank lines
public record SecretLabel(boolean previous, int index) {
    public static List<SecretLabel> listLabels(Secrets secrets) {
        return Stream.concat(
                        IntStream.range(0, secrets.current().size()).mapToObj(index -> new SecretLabel(false, index)),
                        IntStream.range(0, secrets.previous().size()).mapToObj(index -> new SecretLabel(true, index)))
                .toList();
    }

    /// Returns `current-1`, `current-2`, `previous-1` and so on.
    @Override
    public String toString() {
        return (previous ? "previous-" : "current-") + (index + 1);
    }
}
