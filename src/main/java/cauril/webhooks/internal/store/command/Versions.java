package cauril.webhooks.internal.store.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.store.search.EventRow;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The precondition of every command. A version is the hash of the state that an operator was shown. A command
/// computes it again under the [AdminLock], and changes nothing if it differs.
///
/// Versions of events include the number of the last action, so a state that recurs still has a new version.
public final class Versions {
    private Versions() {}

    /// Returns the version of `event`, which has `actions`, oldest first.
    public static String computeEventVersion(EventRow event, List<Action> actions) {
        List<List<?>> jobStates = event.jobs().stream()
                .<List<?>>map(job -> List.of(job.groupId(), job.state(), job.attemptCount()))
                .toList();
        return computeVersion(
                event.seq(),
                event.routed().toText(),
                jobStates,
                actions.isEmpty() ? 0 : actions.getLast().number());
    }

    /// Hashes the text of `parts`, which must be the same on every node.
    static String computeVersion(Object... parts) {
        return UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8)).toString();
    }

    /// Throws an [InboxException] with `CHANGED` unless `expectedVersion` is null or equals `actualVersion`.
    static void verifyVersion(@Nullable String expectedVersion, String actualVersion) {
        if (expectedVersion != null && !expectedVersion.equals(actualVersion)) {
            throw new InboxException(Reason.CHANGED);
        }
    }
}
