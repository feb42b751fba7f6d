package cauril.webhooks.inbox;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The queries and commands of the HTTP API, for the application. Obtain it with `@Inject WebhookInbox inbox`.
///
/// It is thread-safe, and may be called from observers and with or without a transaction. It never joins the
/// caller's transaction: a query sees committed state, and a command has committed when it returns, **even if the
/// caller then rolls back**. Commands are recorded in the audit log under the caller principal's name, or as
/// `application`.
///
/// Every method may throw [InboxException]. Do not implement this interface except in tests: later versions may
/// add methods.
public interface WebhookInbox {
    /// Returns the event `id`, or empty if it is not stored. Fails with `AMBIGUOUS_ID` if several accounts have
    /// it.
    Optional<EventDetails> findEvent(String id);

    /// Returns the event `id` of `account`, or empty if it is not stored.
    Optional<EventDetails> findEvent(String account, String id);

    /// Returns one page of the events that match `query`, newest first.
    Page<EventSummary> findEvents(EventQuery query);

    /// Returns the body as it was received. Fails with `NO_BODY` if it was pruned or erased.
    byte[] getBody(EventTarget target);

    /// Returns the numbers of events. They are up to 5 s old.
    InboxStats getStats();

    /// Returns the registered groups, sorted by name. Their numbers are up to 5 s old.
    List<GroupStatus> getGroups();

    /// Returns the 20 most frequent causes of dead events, then those of failing events.
    List<FailureCause> getFailureCauses();

    /// Like [#getFailureCauses()], for the jobs of `group`.
    List<FailureCause> getFailureCauses(String group);

    /// Returns the newest page of the audit log.
    default Page<Action> findActions() {
        return findActions(Long.MAX_VALUE);
    }

    /// Returns the page of the audit log at a [Page#nextCursor()].
    Page<Action> findActions(long cursor);

    /// Equal to `replayEvent(EventTarget.of(id))`.
    default EventDetails replayEvent(String id) {
        return replayEvent(EventTarget.of(id));
    }

    /// Makes the jobs that are not done due immediately, with a new retry schedule, and returns the event.
    EventDetails replayEvent(EventTarget target);

    /// Like [#replayEvent(EventTarget)], but also accepts a done event or job: **its observers commit a second
    /// time**.
    EventDetails forceReplayEvent(EventTarget target);

    /// Equal to `dismissEvent(EventTarget.of(id))`.
    default EventDetails dismissEvent(String id) {
        return dismissEvent(EventTarget.of(id));
    }

    /// Abandons the jobs that are dead or failing, or that no live node can run, and returns the event.
    EventDetails dismissEvent(EventTarget target);

    /// Equal to `eraseBody(EventTarget.of(id))`.
    default EventDetails eraseBody(String id) {
        return eraseBody(EventTarget.of(id));
    }

    /// Deletes the body, error texts and related ids of an event that is neither pending nor dead, and returns it.
    EventDetails eraseBody(EventTarget target);

    /// Returns what [#replayEvents(EventQuery)] would change, and changes nothing.
    BulkPreview previewReplay(EventQuery query);

    /// Replays the events that match `query` and allow it, and returns their number. `query` needs a state other
    /// than `DONE`. The work commits in batches, and can be repeated after a failure.
    long replayEvents(EventQuery query);

    /// Like [#replayEvents(EventQuery)], but only for the events that [#previewReplay] counted. Fails with
    /// `CHANGED` if they have changed, or if another command has run, since it returned `version`.
    long replayEvents(EventQuery query, String version);

    /// Returns what [#dismissEvents(EventQuery)] would change, and changes nothing.
    BulkPreview previewDismiss(EventQuery query);

    /// Dismisses the events that match `query` and allow it, and returns their number. `query` needs the state
    /// `DEAD` or `PENDING`. The work commits in batches, and can be repeated after a failure.
    long dismissEvents(EventQuery query);

    /// Like [#dismissEvents(EventQuery)], but only for the events that [#previewDismiss] counted. Fails with
    /// `CHANGED` if they have changed, or if another command has run, since it returned `version`.
    long dismissEvents(EventQuery query, String version);

    /// Pauses all groups and types.
    default List<Pause> pauseProcessing() {
        return pauseProcessing(Pause.ALL);
    }

    /// Stops new attempts on all nodes within 2 s, and returns the active pauses. Receiving continues.
    ///
    /// Letter case is ignored, and a type such as `payment.*` stands for the documented types with that prefix. An
    /// unknown name fails with `NO_SUCH_GROUP` or `NO_SUCH_TYPE`.
    List<Pause> pauseProcessing(Pause pause);

    /// Ends every pause.
    default List<Pause> resumeProcessing() {
        return resumeProcessing(Pause.ALL);
    }

    /// Ends the pauses that `pause` [covers][Pause#covers], and returns the remaining ones.
    List<Pause> resumeProcessing(Pause pause);

    /// Returns what [#backfillGroup] would do, and changes nothing.
    BackfillResult previewBackfill(String group, EventQuery query);

    /// Creates jobs in `group` for the stored events that match `query`, that the group observes, and that never
    /// had a job in it. `query` needs `since`, and may have `until`, `type` and `account`. The work commits in
    /// batches, and repeating it creates no second job.
    BackfillResult backfillGroup(String group, EventQuery query);

    /// Removes a group that no live node has, so that it gets no further jobs. Its unfinished jobs never run.
    void deleteGroup(String group);

    /// Records `ids` as processed by another receiver: from then on they are duplicates in `account`, never
    /// conflicts. They are not listed as events. The stream is consumed in batches and not closed. The call can be
    /// repeated.
    ImportResult importProcessedIds(String account, Stream<String> ids);
}
