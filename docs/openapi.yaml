openapi: 3.1.0
info:
  title: cauril-webhooks admin API
  version: "1"
  description: >-
    Queries and commands for stored webhook events; api.md has the rules. A later release may add keys to a response.
    The paths under /event take the id as a parameter, for ids that a server rejects in a path.
servers:
  - url: http://127.0.0.1:8080/cauril/api
security:
  - password: []
paths:
  /stats:
    get:
      operationId: getStats
      summary: Counts events by state.
      responses:
        "200": {$ref: "#/components/responses/Stats"}
        default: {$ref: "#/components/responses/Error"}
  /groups:
    get:
      operationId: getGroups
      summary: Lists the observer groups.
      responses:
        "200": {$ref: "#/components/responses/GroupList"}
        default: {$ref: "#/components/responses/Error"}
  /accounts:
    get:
      operationId: getAccounts
      summary: Counts events by account.
      responses:
        "200": {$ref: "#/components/responses/AccountList"}
        default: {$ref: "#/components/responses/Error"}
  /causes:
    get:
      operationId: getCauses
      summary: Counts dead and failing events by cause.
      parameters:
        - {$ref: "#/components/parameters/group"}
      responses:
        "200": {$ref: "#/components/responses/CauseList"}
        default: {$ref: "#/components/responses/Error"}
  /refusals:
    get:
      operationId: getRefusals
      summary: Counts this node's rejected webhook requests.
      responses:
        "200": {$ref: "#/components/responses/RefusalList"}
        default: {$ref: "#/components/responses/Error"}
  /actions:
    get:
      operationId: findActions
      summary: Lists the audit log, newest first.
      parameters:
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200": {$ref: "#/components/responses/ActionList"}
        default: {$ref: "#/components/responses/Error"}
  /events:
    get:
      operationId: findEvents
      summary: Lists events, newest first.
      parameters:
        - {$ref: "#/components/parameters/state"}
        - {$ref: "#/components/parameters/failing"}
        - {$ref: "#/components/parameters/cause"}
        - {$ref: "#/components/parameters/type"}
        - {$ref: "#/components/parameters/object"}
        - {$ref: "#/components/parameters/related"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/observed"}
        - {$ref: "#/components/parameters/conflicts"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200": {$ref: "#/components/responses/EventList"}
        default: {$ref: "#/components/responses/Error"}
  /events/{id}:
    get:
      operationId: getEvent
      summary: Returns an event with its history.
      parameters:
        - {$ref: "#/components/parameters/eventId"}
        - {$ref: "#/components/parameters/account"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /events/{id}/body:
    get:
      operationId: getBody
      summary: Returns the raw body.
      parameters:
        - {$ref: "#/components/parameters/eventId"}
        - {$ref: "#/components/parameters/account"}
      responses:
        "200": {$ref: "#/components/responses/Body"}
        default: {$ref: "#/components/responses/Error"}
  /events/{id}/replay:
    post:
      operationId: replayEvent
      summary: Runs the unfinished jobs again.
      parameters:
        - {$ref: "#/components/parameters/eventId"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/version"}
        - {$ref: "#/components/parameters/force"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /events/{id}/dismiss:
    post:
      operationId: dismissEvent
      summary: Abandons the dead or failing jobs.
      parameters:
        - {$ref: "#/components/parameters/eventId"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/version"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /events/{id}/erase:
    post:
      operationId: eraseBody
      summary: Deletes the body and the error texts.
      parameters:
        - {$ref: "#/components/parameters/eventId"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/version"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /event:
    get:
      operationId: getEventByQuery
      summary: Returns an event with its history.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/account"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /event/body:
    get:
      operationId: getBodyByQuery
      summary: Returns the raw body.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/account"}
      responses:
        "200": {$ref: "#/components/responses/Body"}
        default: {$ref: "#/components/responses/Error"}
  /event/replay:
    post:
      operationId: replayEventByQuery
      summary: Runs the unfinished jobs again.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/version"}
        - {$ref: "#/components/parameters/force"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /event/dismiss:
    post:
      operationId: dismissEventByQuery
      summary: Abandons the dead or failing jobs.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/version"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /event/erase:
    post:
      operationId: eraseBodyByQuery
      summary: Deletes the body and the error texts.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/version"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/Event"}
        default: {$ref: "#/components/responses/Error"}
  /replay:
    post:
      operationId: replayEvents
      summary: Replays the matching events. state is required.
      parameters:
        - {$ref: "#/components/parameters/state"}
        - {$ref: "#/components/parameters/failing"}
        - {$ref: "#/components/parameters/cause"}
        - {$ref: "#/components/parameters/type"}
        - {$ref: "#/components/parameters/object"}
        - {$ref: "#/components/parameters/related"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/observed"}
        - {$ref: "#/components/parameters/conflicts"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/dryRun"}
        - {$ref: "#/components/parameters/version"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/BulkResult"}
        default: {$ref: "#/components/responses/Error"}
  /dismiss:
    post:
      operationId: dismissEvents
      summary: Dismisses the matching events. state is required.
      parameters:
        - {$ref: "#/components/parameters/state"}
        - {$ref: "#/components/parameters/failing"}
        - {$ref: "#/components/parameters/cause"}
        - {$ref: "#/components/parameters/type"}
        - {$ref: "#/components/parameters/object"}
        - {$ref: "#/components/parameters/related"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/observed"}
        - {$ref: "#/components/parameters/conflicts"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/dryRun"}
        - {$ref: "#/components/parameters/version"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/BulkResult"}
        default: {$ref: "#/components/responses/Error"}
  /pause:
    post:
      operationId: pauseProcessing
      summary: Stops new attempts.
      parameters:
        - {$ref: "#/components/parameters/type"}
        - {$ref: "#/components/parameters/group"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/PauseStatus"}
        default: {$ref: "#/components/responses/Error"}
  /resume:
    post:
      operationId: resumeProcessing
      summary: Ends pauses.
      parameters:
        - {$ref: "#/components/parameters/type"}
        - {$ref: "#/components/parameters/group"}
        - {$ref: "#/components/parameters/version"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/PauseStatus"}
        default: {$ref: "#/components/responses/Error"}
  /groups/{name}/backfill:
    post:
      operationId: backfillGroup
      summary: Creates jobs for stored events. since is required.
      parameters:
        - {$ref: "#/components/parameters/groupName"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/type"}
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/dryRun"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/Backfill"}
        default: {$ref: "#/components/responses/Error"}
  /groups/{name}/delete:
    post:
      operationId: deleteGroup
      summary: Deletes a group that no live node has.
      parameters:
        - {$ref: "#/components/parameters/groupName"}
      requestBody: {$ref: "#/components/requestBodies/Empty"}
      responses:
        "200": {$ref: "#/components/responses/GroupList"}
        default: {$ref: "#/components/responses/Error"}
  /import:
    post:
      operationId: importProcessedIds
      summary: Marks event ids as processed by another receiver.
      parameters:
        - {$ref: "#/components/parameters/account"}
        - {$ref: "#/components/parameters/column"}
      requestBody: {$ref: "#/components/requestBodies/Ids"}
      responses:
        "200": {$ref: "#/components/responses/Import"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    password: {type: http, scheme: basic, description: "Your name, and admin.password or admin.read-only-password."}
  requestBodies:
    Empty:
      description: The Content-Type protects against cross-site requests.
      required: true
      content: {application/json: {schema: {type: object, maxProperties: 0}}}
    Ids:
      description: One id per line, or CSV.
      required: true
      content: {text/csv: {schema: {type: string}}}
  parameters:
    eventId:
      name: id
      in: path
      required: true
      description: The event id.
      schema: {type: string}
    groupName:
      name: name
      in: path
      required: true
      description: The name of a group.
      schema: {type: string}
    id:
      name: id
      in: query
      required: true
      description: The event id.
      schema: {type: string}
    state:
      name: state
      in: query
      description: The state of the event or, with group, of its job in that group.
      schema: {$ref: "#/components/schemas/State"}
    failing:
      name: failing
      in: query
      description: Pending after a failed attempt.
      schema: {type: boolean}
    cause:
      name: cause
      in: query
      description: The cause of the last failure.
      schema: {type: string}
    type:
      name: type
      in: query
      description: An event type.
      schema: {type: string}
    object:
      name: object
      in: query
      description: The value of data.object.id.
      schema: {type: string}
    related:
      name: related
      in: query
      description: An id that data.object has or refers to.
      schema: {type: string}
    account:
      name: account
      in: query
      description: The name of an account.
      schema: {type: string}
    group:
      name: group
      in: query
      description: The name of a group.
      schema: {type: string}
    observed:
      name: observed
      in: query
      description: Whether any group has had a job for the event.
      schema: {type: boolean}
    conflicts:
      name: conflicts
      in: query
      description: Whether the id also arrived with a different body.
      schema: {type: boolean}
    since:
      name: since
      in: query
      description: Received at or after this time. ISO-8601, a date, or epoch seconds or milliseconds.
      schema: {type: string}
    until:
      name: until
      in: query
      description: Received before this time.
      schema: {type: string}
    cursor:
      name: cursor
      in: query
      description: The value of next in the previous page.
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: The page size.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 50}
    dryRun:
      name: dry-run
      in: query
      description: Counts, and changes nothing.
      schema: {type: boolean}
    force:
      name: force
      in: query
      description: Also replays a done event. Its observers commit a second time.
      schema: {type: boolean}
    version:
      name: version
      in: query
      description: A precondition. If the version has changed, the response is 409 and nothing is done.
      schema: {type: string}
    column:
      name: column
      in: query
      description: The header name or the number, from 1, of the column with the ids.
      schema: {type: string}
  responses:
    Body:
      description: The bytes that Cauril signed.
      content: {application/octet-stream: {}}
    Stats:
      description: The counts, up to 5 s old.
      content: {application/json: {schema: {$ref: "#/components/schemas/Stats"}}}
    GroupList:
      description: The groups.
      content: {application/json: {schema: {$ref: "#/components/schemas/GroupList"}}}
    AccountList:
      description: The accounts.
      content: {application/json: {schema: {$ref: "#/components/schemas/AccountList"}}}
    CauseList:
      description: The most frequent causes.
      content: {application/json: {schema: {$ref: "#/components/schemas/CauseList"}}}
    RefusalList:
      description: One entry per account and cause.
      content: {application/json: {schema: {$ref: "#/components/schemas/RefusalList"}}}
    ActionList:
      description: One page.
      content: {application/json: {schema: {$ref: "#/components/schemas/ActionList"}}}
    EventList:
      description: One page, without attempts, conflicts, actions and version.
      content: {application/json: {schema: {$ref: "#/components/schemas/EventList"}}}
    Event:
      description: The event.
      content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}}
    BulkResult:
      description: The number of events. Only a dry run has a version.
      content: {application/json: {schema: {$ref: "#/components/schemas/BulkResult"}}}
    PauseStatus:
      description: The active pauses.
      content: {application/json: {schema: {$ref: "#/components/schemas/PauseStatus"}}}
    Backfill:
      description: The number of jobs, and of events that got none.
      content: {application/json: {schema: {$ref: "#/components/schemas/Backfill"}}}
    Import:
      description: The numbers of new and of known ids.
      content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
    Error:
      description: An error. Authentication errors are plain text.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    State: {type: string, enum: [pending, done, dead, skipped, dismissed]}
    Stats:
      type: object
      additionalProperties: false
      required: [pending, done, dead, skipped, dismissed, failing, running, total, conflicts, oldest_waiting_seconds, overdue_seconds, paused, paused_types, pauses, unobserved]
      properties:
        pending: {type: integer, format: int64}
        done: {type: integer, format: int64}
        dead: {type: integer, format: int64}
        skipped: {type: integer, format: int64}
        dismissed: {type: integer, format: int64}
        failing: {type: integer, format: int64}
        running: {type: integer, format: int64}
        total: {type: integer, format: int64}
        conflicts: {type: integer, format: int64}
        oldest_waiting_seconds: {type: integer, format: int64}
        overdue_seconds: {type: integer, format: int64}
        paused: {type: boolean}
        paused_types: {type: array, items: {type: string}}
        pauses: {type: array, items: {$ref: "#/components/schemas/Pause"}}
        unobserved: {type: integer, format: int64}
    Pause:
      type: object
      additionalProperties: false
      required: [group, type]
      properties:
        group: {type: [string, "null"]}
        type: {type: [string, "null"]}
    PauseStatus:
      type: object
      additionalProperties: false
      required: [paused, paused_types, pauses, version]
      properties:
        paused: {type: boolean}
        paused_types: {type: array, items: {type: string}}
        pauses: {type: array, items: {$ref: "#/components/schemas/Pause"}}
        version: {type: string}
    Group:
      type: object
      additionalProperties: false
      required: [name, types, live_nodes, pending, failing, dead, unrunnable, oldest_waiting_seconds, overdue_seconds, after]
      properties:
        name: {type: string}
        types: {type: array, items: {type: string}}
        live_nodes: {type: integer, format: int64}
        pending: {type: integer, format: int64}
        failing: {type: integer, format: int64}
        dead: {type: integer, format: int64}
        unrunnable: {type: integer, format: int64}
        oldest_waiting_seconds: {type: integer, format: int64}
        overdue_seconds: {type: integer, format: int64}
        after: {type: [string, "null"]}
    GroupList:
      type: object
      additionalProperties: false
      required: [groups]
      properties:
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
    Account:
      type: object
      additionalProperties: false
      required: [name, pending, done, dead, skipped, dismissed]
      properties:
        name: {type: string}
        pending: {type: integer, format: int64}
        done: {type: integer, format: int64}
        dead: {type: integer, format: int64}
        skipped: {type: integer, format: int64}
        dismissed: {type: integer, format: int64}
    AccountList:
      type: object
      additionalProperties: false
      required: [accounts]
      properties:
        accounts: {type: array, items: {$ref: "#/components/schemas/Account"}}
    Cause:
      type: object
      additionalProperties: false
      required: [cause, state, events, newest, group]
      properties:
        cause: {type: string}
        state: {$ref: "#/components/schemas/State"}
        events: {type: integer, format: int64}
        newest: {type: string}
        group: {type: string}
    CauseList:
      type: object
      additionalProperties: false
      required: [causes]
      properties:
        causes: {type: array, items: {$ref: "#/components/schemas/Cause"}}
    Refusal:
      type: object
      additionalProperties: false
      required: [status, outcome, diagnosis, last_at, account, cause, count]
      properties:
        status: {type: integer, format: int64}
        outcome: {type: string}
        diagnosis: {type: string}
        last_at: {type: string, format: date-time}
        account: {type: [string, "null"]}
        cause: {type: string}
        count: {type: integer, format: int64}
    RefusalList:
      type: object
      additionalProperties: false
      required: [refusals]
      properties:
        refusals: {type: array, items: {$ref: "#/components/schemas/Refusal"}}
    Action:
      type: object
      additionalProperties: false
      required: [action, target, events, user, verified, at, account, group, expected_events, finished]
      properties:
        action: {type: string}
        target: {type: string}
        events: {type: integer, format: int64}
        user: {type: string}
        verified: {type: boolean}
        at: {type: string, format: date-time}
        account: {type: [string, "null"]}
        group: {type: [string, "null"]}
        expected_events: {type: integer, format: int64}
        finished: {type: boolean}
    ActionList:
      type: object
      additionalProperties: false
      required: [actions, next]
      properties:
        actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
        next: {type: [string, "null"]}
    Job:
      type: object
      additionalProperties: false
      required: [group, state, failing, running, next_attempt_at, wait_reason, cause]
      properties:
        group: {type: string}
        state: {$ref: "#/components/schemas/State"}
        failing: {type: boolean}
        running: {type: boolean}
        next_attempt_at: {type: [string, "null"], format: date-time}
        wait_reason: {enum: [paused, prerequisite, no_node, null]}
        cause: {type: [string, "null"]}
    Attempt:
      type: object
      additionalProperties: false
      required: [number, outcome, started_at, millis, node, cause, error, group]
      properties:
        number: {type: integer, format: int64}
        outcome: {type: string}
        started_at: {type: string, format: date-time}
        millis: {type: integer, format: int64}
        node: {type: string}
        cause: {type: [string, "null"]}
        error: {type: [string, "null"]}
        group: {type: string}
    Conflict:
      type: object
      additionalProperties: false
      required: [digest, copies, last_seen_at]
      properties:
        digest: {type: string}
        copies: {type: integer, format: int64}
        last_seen_at: {type: string, format: date-time}
    Event:
      type: object
      additionalProperties: false
      required: [id, type, state, failing, running, object, livemode, created_at, received_at, next_attempt_at, cause, has_body, account, observed, jobs]
      properties:
        id: {type: string}
        type: {type: string}
        state: {$ref: "#/components/schemas/State"}
        failing: {type: boolean}
        running: {type: boolean}
        object: {type: [string, "null"]}
        livemode: {type: boolean}
        created_at: {type: [string, "null"], format: date-time}
        received_at: {type: string, format: date-time}
        next_attempt_at: {type: [string, "null"], format: date-time}
        cause: {type: [string, "null"]}
        has_body: {type: boolean}
        account: {type: string}
        observed: {type: boolean}
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        conflicts: {type: array, items: {$ref: "#/components/schemas/Conflict"}}
        actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
        version: {type: string}
    EventList:
      type: object
      additionalProperties: false
      required: [events, next]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        next: {type: [string, "null"]}
    BulkResult:
      type: object
      additionalProperties: false
      required: [count, dry_run]
      properties:
        count: {type: integer, format: int64}
        dry_run: {type: boolean}
        version: {type: string}
    Backfill:
      type: object
      additionalProperties: false
      required: [count, missing_body, unknown_history, busy, dry_run]
      properties:
        count: {type: integer, format: int64}
        missing_body: {type: integer, format: int64}
        unknown_history: {type: integer, format: int64}
        busy: {type: integer, format: int64}
        dry_run: {type: boolean}
    Import:
      type: object
      additionalProperties: false
      required: [imported, known]
      properties:
        imported: {type: integer, format: int64}
        known: {type: integer, format: int64}
    Error:
      type: object
      additionalProperties: false
      required: [error, message]
      properties:
        error: {type: string}
        message: {type: string}
