-- Observer groups and accounts.
--
-- Each statement commits by itself, and the file is repeatable after an interruption. Where a statement has no
-- IF EXISTS, a comment names the SQLSTATE of "object not found", which the migration then ignores.

-- Stops a node of 0.1.0: without cauril_work it stores no event and commits no attempt.
ALTER TABLE IF EXISTS cauril_work RENAME TO cauril_job;

-- "routed" lists the groups that have had a job for the event, each with the registry generation that created the job.
-- "trace" is the W3C traceparent of the request that received the event.
ALTER TABLE cauril_event ADD COLUMN IF NOT EXISTS account VARCHAR(40) DEFAULT 'default' NOT NULL;
ALTER TABLE cauril_event ADD COLUMN IF NOT EXISTS routed VARCHAR(4000) DEFAULT ',1@0,' NOT NULL;
ALTER TABLE cauril_event ADD COLUMN IF NOT EXISTS trace VARCHAR(55);

-- The unique constraint of "id" has a generated name, so it is dropped together with its column. A generated column
-- copies the values row by row, whereas an UPDATE would load all bodies into memory.
ALTER TABLE cauril_event ADD COLUMN IF NOT EXISTS new_id VARCHAR(510) GENERATED ALWAYS AS (id);
ALTER TABLE cauril_event ALTER COLUMN new_id DROP EXPRESSION;
-- Ignore SQLSTATE 42501.
ALTER TABLE cauril_event DROP COLUMN id CASCADE;
ALTER TABLE cauril_event ALTER COLUMN new_id RENAME TO id;
ALTER TABLE cauril_event ALTER COLUMN id SET NOT NULL;
ALTER TABLE cauril_event ADD CONSTRAINT IF NOT EXISTS cauril_event_id UNIQUE (id, account);

-- One row for each event and group that is not done. While "after_id" is not 0, the job waits for the same event's
-- job in that group, whose "has_dependents" is true.
ALTER TABLE cauril_job ADD COLUMN IF NOT EXISTS group_id INTEGER DEFAULT 1 NOT NULL;
ALTER TABLE cauril_job ADD COLUMN IF NOT EXISTS type_code INTEGER DEFAULT 0 NOT NULL;
ALTER TABLE cauril_job ADD COLUMN IF NOT EXISTS after_id INTEGER DEFAULT 0 NOT NULL;
ALTER TABLE cauril_job ADD COLUMN IF NOT EXISTS has_dependents BOOLEAN DEFAULT FALSE NOT NULL;
DROP INDEX IF EXISTS cauril_work_object;
DROP INDEX IF EXISTS cauril_work_due;
-- Ignore SQLSTATE 42501.
ALTER TABLE cauril_job DROP PRIMARY KEY;
ALTER TABLE cauril_job ADD PRIMARY KEY (seq, group_id);
UPDATE cauril_job SET node = 0, token = 0, started = FALSE, type_code = (
    SELECT CASE e.type
        WHEN 'payment.created' THEN 1
        WHEN 'payment.processing' THEN 2
        WHEN 'payment.requires_action' THEN 3
        WHEN 'payment.succeeded' THEN 4
        WHEN 'payment.failed' THEN 5
        WHEN 'payment.canceled' THEN 6
        WHEN 'refund.pending' THEN 7
        WHEN 'refund.succeeded' THEN 8
        WHEN 'refund.failed' THEN 9
        WHEN 'subscription.created' THEN 10
        WHEN 'subscription.updated' THEN 11
        WHEN 'subscription.canceled' THEN 12
        WHEN 'subscription.past_due' THEN 13
        WHEN 'subscription.unpaid' THEN 14
        WHEN 'invoice.created' THEN 15
        WHEN 'invoice.paid' THEN 16
        WHEN 'invoice.payment_failed' THEN 17
        WHEN 'provider_connection.error' THEN 18
        ELSE 0 END
    FROM cauril_event e WHERE e.seq = cauril_job.seq)
WHERE NOT EXISTS (SELECT 1 FROM cauril_schema WHERE version >= 2);
UPDATE cauril_event SET routed = ',1@1,'
WHERE seq IN (SELECT seq FROM cauril_job) AND NOT EXISTS (SELECT 1 FROM cauril_schema WHERE version >= 2);
DELETE FROM cauril_node WHERE NOT EXISTS (SELECT 1 FROM cauril_schema WHERE version >= 2);
CREATE INDEX IF NOT EXISTS cauril_job_object ON cauril_job (object_key, place, seq);
CREATE INDEX IF NOT EXISTS cauril_job_due ON cauril_job (node, group_id, type_code, due, seq);

ALTER TABLE cauril_attempt ADD COLUMN IF NOT EXISTS group_id INTEGER DEFAULT 1 NOT NULL;
-- Ignore SQLSTATE 42501.
ALTER TABLE cauril_attempt DROP PRIMARY KEY;
ALTER TABLE cauril_attempt ADD PRIMARY KEY (seq, group_id, n);

-- Group 0 pauses all groups.
ALTER TABLE cauril_pause ADD COLUMN IF NOT EXISTS group_id INTEGER DEFAULT 0 NOT NULL;
-- Ignore SQLSTATE 42501.
ALTER TABLE cauril_pause DROP PRIMARY KEY;
ALTER TABLE cauril_pause ADD PRIMARY KEY (type, group_id);

-- "expected" and "finished" are the progress of a bulk command.
ALTER TABLE cauril_action ADD COLUMN IF NOT EXISTS group_id INTEGER DEFAULT 0 NOT NULL;
ALTER TABLE cauril_action ADD COLUMN IF NOT EXISTS expected BIGINT DEFAULT 0 NOT NULL;
ALTER TABLE cauril_action ADD COLUMN IF NOT EXISTS finished BOOLEAN DEFAULT TRUE NOT NULL;

-- One row. Every change of the registry locks it and increments "generation".
CREATE CACHED TABLE IF NOT EXISTS cauril_registry (
    id         INTEGER PRIMARY KEY,
    generation INTEGER NOT NULL
);

-- Ids are never reused. Bit n of "type_codes" is set if the group observes the event type with the code n.
-- "dead_notices" is true if a dead job of the group gets a row in cauril_dead_notice.
CREATE CACHED TABLE IF NOT EXISTS cauril_group (
    id            INTEGER PRIMARY KEY,
    name          VARCHAR(40) NOT NULL,
    application   VARCHAR(40) NOT NULL,
    after_id      INTEGER NOT NULL,
    transactional BOOLEAN NOT NULL,
    batch_size    INTEGER NOT NULL,
    type_codes    BIGINT NOT NULL,
    deleted       BOOLEAN NOT NULL,
    dead_notices  BOOLEAN DEFAULT FALSE NOT NULL
);

-- The group of an observer method from a generation on.
CREATE CACHED TABLE IF NOT EXISTS cauril_observer (
    generation  INTEGER NOT NULL,
    n           INTEGER NOT NULL,
    group_id    INTEGER NOT NULL,
    application VARCHAR(40) NOT NULL,
    name        VARCHAR(1M) NOT NULL,
    PRIMARY KEY (generation, n)
);

-- The observers that a node declared when it started. "dead_notices" is true if it observes DeadJobEvent.
CREATE CACHED TABLE IF NOT EXISTS cauril_registration (
    node         BIGINT PRIMARY KEY,
    generation   INTEGER NOT NULL,
    application  VARCHAR(40) NOT NULL,
    observers    VARCHAR(1M) NOT NULL,
    dead_notices BOOLEAN DEFAULT FALSE NOT NULL,
    runs_jobs    BOOLEAN DEFAULT TRUE NOT NULL
);

-- Ids of events that another receiver has processed.
CREATE CACHED TABLE IF NOT EXISTS cauril_imported (
    id      VARCHAR(510) NOT NULL,
    account VARCHAR(40) NOT NULL,
    PRIMARY KEY (id, account)
);

-- The hashes of the ids that an event's body refers to.
CREATE CACHED TABLE IF NOT EXISTS cauril_related (
    id_hash BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    PRIMARY KEY (id_hash, seq)
);

-- The instances of DeadJobEvent that are not yet delivered. "n" is the number of the job's last attempt.
CREATE CACHED TABLE IF NOT EXISTS cauril_dead_notice (
    seq      BIGINT NOT NULL,
    group_id INTEGER NOT NULL,
    n        INTEGER NOT NULL,
    due      BIGINT NOT NULL,
    failures INTEGER NOT NULL,
    cause    VARCHAR(510),
    PRIMARY KEY (seq, group_id, n)
);

-- The events that the bulk command with the number "n" in cauril_action has changed.
CREATE CACHED TABLE IF NOT EXISTS cauril_bulk_event (
    seq BIGINT NOT NULL,
    n   BIGINT NOT NULL,
    PRIMARY KEY (seq, n)
);

-- The event counts of the range of "seq" values that starts at "first_seq".
CREATE CACHED TABLE IF NOT EXISTS cauril_segment (
    id        BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    first_seq BIGINT NOT NULL,
    events    BIGINT NOT NULL,
    account   VARCHAR(40) NOT NULL,
    type      VARCHAR(510) NOT NULL,
    routed    VARCHAR(4000) NOT NULL
);
CREATE INDEX IF NOT EXISTS cauril_segment_seq ON cauril_segment (first_seq);

INSERT INTO cauril_registry (id, generation) SELECT 1, 1 FROM (VALUES (0))
WHERE NOT EXISTS (SELECT 1 FROM cauril_registry);
INSERT INTO cauril_group (id, name, application, after_id, transactional, batch_size, type_codes, deleted)
SELECT * FROM (VALUES (1, 'default', 'default', 0, TRUE, 1, 524287, FALSE)) WHERE NOT EXISTS (SELECT 1 FROM cauril_group);
MERGE INTO cauril_bookmark b USING (VALUES ('related'), ('segmented')) v (name) ON b.name = trim(v.name)
    WHEN NOT MATCHED THEN INSERT VALUES (trim(v.name), 0, 0);
INSERT INTO cauril_schema (version, readable_from) SELECT 2, 2 FROM (VALUES (0))
WHERE NOT EXISTS (SELECT 1 FROM cauril_schema WHERE version >= 2);
