package cauril.webhooks.internal.admin.api;

import cauril.webhooks.inbox.BackfillResult;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.admin.service.InboxService;
import jakarta.json.bind.annotation.JsonbNillable;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The response bodies with the result of a command.
public final class CommandResponses {
    private CommandResponses() {}

    @JsonbPropertyOrder({"group", "type"})
    public record PauseItem(
            @Nullable String group, @Nullable String type) {}

    /// The active pauses. `paused` and `pausedTypes` describe those that apply to all groups.
    @JsonbPropertyOrder({"paused", "pausedTypes", "pauses", "version"})
    public record PauseStatus(boolean paused, List<String> pausedTypes, List<PauseItem> pauses, String version) {
        static PauseStatus of(List<Pause> pauses) {
            return new PauseStatus(
                    pauses.contains(Pause.ALL),
                    pauses.stream()
                            .filter(pause -> pause.group() == null)
                            .map(Pause::type)
                            .filter(Objects::nonNull)
                            .toList(),
                    pauses.stream()
                            .map(pause -> new PauseItem(pause.group(), pause.type()))
                            .toList(),
                    InboxService.computePauseVersion(pauses));
        }
    }

    /// Only a dry run has a `version`.
    @JsonbPropertyOrder({"count", "dryRun", "version"})
    public record BulkResult(
            long count,
            boolean dryRun,
            @JsonbNillable(false) @Nullable String version) {}

    @JsonbPropertyOrder({"count", "missingBody", "unknownHistory", "busy", "dryRun"})
    public record Backfill(long count, long missingBody, long unknownHistory, long busy, boolean dryRun) {
        static Backfill of(BackfillResult result, boolean dryRun) {
            return new Backfill(
                    result.count(),
                    result.missingBodyCount(),
                    result.unknownHistoryCount(),
                    result.busyCount(),
                    dryRun);
        }
    }

    @JsonbPropertyOrder({"imported", "known"})
    public record Import(long imported, long known) {}

    @JsonbPropertyOrder({"error", "message"})
    public record ErrorBody(String error, String message) {}
}
