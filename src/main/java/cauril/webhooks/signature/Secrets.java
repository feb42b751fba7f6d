package cauril.webhooks.signature;

import java.util.List;

/// The secrets that an endpoint accepts.
///
/// @param current the secrets in normal use
/// @param previous the secrets that are being replaced; a request that is signed with one of them is reported
public record Secrets(List<Secret> current, List<Secret> previous) {
    /// Copies both lists.
    public Secrets {
        current = List.copyOf(current);
        previous = List.copyOf(previous);
    }
}
