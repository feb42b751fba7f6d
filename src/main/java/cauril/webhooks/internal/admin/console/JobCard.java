package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Attempt;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.store.report.GroupAvailability;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One job on its event's page: its status, cause, next attempt, commands and attempts.
///
/// @param nextAttempt the time until `nextAttemptAt`; null unless the job is failing
/// @param attempts newest first
/// @param expanded whether the attempts are initially visible
record JobCard(
        String group,
        String groupUrl,
        Status status,
        String statusLabel,
        String description,
        @Nullable Failure failure,
        @Nullable String nextAttempt,
        @Nullable Instant nextAttemptAt,
        List<Button> buttons,
        String attemptCount,
        List<AttemptRow> attempts,
        boolean expanded) {

    /// @param status a CSS class
    record AttemptRow(
            Attempt attempt,
            String status,
            String statusLabel,
            @Nullable Failure failure) {
        static AttemptRow create(Messages messages, Attempt attempt) {
            boolean afterSuccessFailed = hasAfterSuccessFailure(attempt);
            return new AttemptRow(
                    attempt,
                    afterSuccessFailed ? "warning" : attempt.outcome(),
                    messages.formatMessage(
                            afterSuccessFailed ? "after_success_failure" : "outcome_" + attempt.outcome()),
                    Failure.create(messages, attempt.cause(), attempt.error()));
        }
    }

    static JobCard create(PageContext context, EventDetails event, Job job, List<Button> buttons) {
        Messages messages = context.messages();
        Status status = Status.of(job);
        List<AttemptRow> attempts = event.attempts().reversed().stream()
                .filter(attempt -> attempt.group().equals(job.group()))
                .map(attempt -> AttemptRow.create(messages, attempt))
                .toList();
        boolean afterSuccessFailed = status == Status.DONE
                && !attempts.isEmpty()
                && hasAfterSuccessFailure(attempts.getFirst().attempt());
        // The attempt has the whole error text, but may not be recorded.
        Failure failure = !attempts.isEmpty()
                        && (afterSuccessFailed
                                || Objects.equals(attempts.getFirst().attempt().cause(), job.cause()))
                ? attempts.getFirst().failure()
                : Failure.create(messages, job);
        String prerequisite =
                context.findGroup(job.group()).map(GroupAvailability::after).orElse("");
        return new JobCard(
                job.group(),
                GroupRow.createGroupUrl(job.group()),
                status,
                status.formatText(messages, "status_"),
                afterSuccessFailed
                        ? messages.formatMessage("after_success_failure_description")
                        : status.formatText(messages, "status_description_", prerequisite),
                failure,
                status == Status.FAILING ? formatNextAttempt(messages, job.nextAttemptAt()) : null,
                job.nextAttemptAt(),
                buttons,
                messages.formatPlural("attempts", attempts.size()),
                attempts,
                event.jobs().size() == 1);
    }

    private static String formatNextAttempt(Messages messages, @Nullable Instant time) {
        Instant now = Instant.now();
        return time == null || !time.isAfter(now)
                ? messages.formatMessage("next_attempt_due")
                : messages.formatMessage("next_attempt_time", TimeFormats.formatDuration(Duration.between(now, time)));
    }

    /// A successful attempt has a `cause` only if an `AFTER_SUCCESS` observer failed after the commit.
    private static boolean hasAfterSuccessFailure(Attempt attempt) {
        return attempt.outcome().equals(AttemptOutcome.DONE.toExternalName()) && attempt.cause() != null;
    }
}
