-- Observer groups and accounts.
--
-- Each statement commits by itself and is repeatable. After an error, such as a lock timeout, run the file again. A
-- statement waits at most 1 s for a table lock, because inserts queue behind it.

-- 1. Changes the two large tables while inserts continue. Nodes of 0.1.0 keep working until step 3.
-- "routed" lists the groups that have had a job for the event, each with the registry generation that created the job.
-- "trace" is the W3C traceparent of the request that received the event.
-- Without an index change in the same statement, the table is not rebuilt.
ALTER TABLE cauril_event WAIT 1
    ADD COLUMN IF NOT EXISTS account VARCHAR(40) DEFAULT 'default' NOT NULL,
    ADD COLUMN IF NOT EXISTS routed  VARCHAR(4000) DEFAULT ',1@0,' NOT NULL,
    ADD COLUMN IF NOT EXISTS trace   VARCHAR(55),
    LOCK = NONE;
SET STATEMENT lock_wait_timeout = 1, max_statement_time = 0 FOR ALTER TABLE cauril_event
    ADD UNIQUE INDEX IF NOT EXISTS cauril_event_id (id, account),
    DROP INDEX IF EXISTS id,
    LOCK = NONE;
SET STATEMENT lock_wait_timeout = 1, max_statement_time = 0 FOR ALTER TABLE cauril_attempt
    ADD COLUMN IF NOT EXISTS group_id INTEGER DEFAULT 1 NOT NULL,
    DROP PRIMARY KEY,
    ADD PRIMARY KEY (seq, group_id, n),
    LOCK = NONE;

-- 2. Changes the small tables and creates the new ones.
-- Group 0 pauses all groups.
ALTER TABLE cauril_pause WAIT 1
    ADD COLUMN IF NOT EXISTS group_id INTEGER DEFAULT 0 NOT NULL,
    DROP PRIMARY KEY,
    ADD PRIMARY KEY (type, group_id);

-- "expected" and "finished" are the progress of a bulk command.
ALTER TABLE cauril_action WAIT 1
    ADD COLUMN IF NOT EXISTS group_id INTEGER DEFAULT 0 NOT NULL,
    ADD COLUMN IF NOT EXISTS expected BIGINT DEFAULT 0 NOT NULL,
    ADD COLUMN IF NOT EXISTS finished BOOLEAN DEFAULT TRUE NOT NULL;

-- One row. Every change of the registry locks it and increments "generation".
CREATE TABLE IF NOT EXISTS cauril_registry (
    id         INTEGER PRIMARY KEY,
    generation INTEGER NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- Ids are never reused. Bit n of "type_codes" is set if the group observes the event type with the code n.
-- "dead_notices" is true if a dead job of the group gets a row in cauril_dead_notice.
CREATE TABLE IF NOT EXISTS cauril_group (
    id            INTEGER PRIMARY KEY,
    name          VARCHAR(40) NOT NULL,
    application   VARCHAR(40) NOT NULL,
    after_id      INTEGER NOT NULL,
    transactional BOOLEAN NOT NULL,
    batch_size    INTEGER NOT NULL,
    type_codes    BIGINT NOT NULL,
    deleted       BOOLEAN NOT NULL,
    dead_notices  BOOLEAN DEFAULT FALSE NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- The group of an observer method from a generation on.
CREATE TABLE IF NOT EXISTS cauril_observer (
    generation  INTEGER NOT NULL,
    n           INTEGER NOT NULL,
    group_id    INTEGER NOT NULL,
    application VARCHAR(40) NOT NULL,
    name        MEDIUMTEXT NOT NULL,
    PRIMARY KEY (generation, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- The observers that a node declared when it started. "dead_notices" is true if it observes DeadJobEvent.
CREATE TABLE IF NOT EXISTS cauril_registration (
    node         BIGINT PRIMARY KEY,
    generation   INTEGER NOT NULL,
    application  VARCHAR(40) NOT NULL,
    observers    MEDIUMTEXT NOT NULL,
    dead_notices BOOLEAN DEFAULT FALSE NOT NULL,
    runs_jobs    BOOLEAN DEFAULT TRUE NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- Ids of events that another receiver has processed.
CREATE TABLE IF NOT EXISTS cauril_imported (
    id      VARCHAR(510) NOT NULL,
    account VARCHAR(40) NOT NULL,
    PRIMARY KEY (id, account)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- The hashes of the ids that an event's body refers to.
CREATE TABLE IF NOT EXISTS cauril_related (
    id_hash BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    PRIMARY KEY (id_hash, seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- The instances of DeadJobEvent that are not yet delivered. "n" is the number of the job's last attempt.
CREATE TABLE IF NOT EXISTS cauril_dead_notice (
    seq      BIGINT NOT NULL,
    group_id INTEGER NOT NULL,
    n        INTEGER NOT NULL,
    due      BIGINT NOT NULL,
    failures INTEGER NOT NULL,
    cause    VARCHAR(510),
    PRIMARY KEY (seq, group_id, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- The events that the bulk command with the number "n" in cauril_action has changed.
CREATE TABLE IF NOT EXISTS cauril_bulk_event (
    seq BIGINT NOT NULL,
    n   BIGINT NOT NULL,
    PRIMARY KEY (seq, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- The event counts of the range of "seq" values that starts at "first_seq".
CREATE TABLE IF NOT EXISTS cauril_segment (
    id        BIGINT AUTO_INCREMENT PRIMARY KEY,
    first_seq BIGINT NOT NULL,
    events    BIGINT NOT NULL,
    account   VARCHAR(40) NOT NULL,
    type      VARCHAR(510) NOT NULL,
    routed    VARCHAR(4000) NOT NULL,
    INDEX cauril_segment_seq (first_seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

INSERT IGNORE INTO cauril_registry (id, generation) VALUES (1, 1);
INSERT IGNORE INTO cauril_group (id, name, application, after_id, transactional, batch_size, type_codes, deleted)
VALUES (1, 'default', 'default', 0, TRUE, 1, 524287, FALSE);
INSERT IGNORE INTO cauril_bookmark (name, seq, total) VALUES ('related', 0, 0), ('segmented', 0, 0);

-- 3. Stops the nodes of 0.1.0: without cauril_work they store no event and start no attempt. Each running attempt has
-- a lock on that table, so it commits or rolls back first.
RENAME TABLE IF EXISTS cauril_work WAIT 1 TO cauril_job;

-- 4. Converts the events that are not done. No node stores events until the version is recorded.
-- One row for each event and group that is not done. While "after_id" is not 0, the job waits for the same event's
-- job in that group, whose "has_dependents" is true.
SET STATEMENT lock_wait_timeout = 1, max_statement_time = 0 FOR ALTER TABLE cauril_job
    ADD COLUMN IF NOT EXISTS group_id       INTEGER DEFAULT 1 NOT NULL,
    ADD COLUMN IF NOT EXISTS type_code      INTEGER DEFAULT 0 NOT NULL,
    ADD COLUMN IF NOT EXISTS after_id       INTEGER DEFAULT 0 NOT NULL,
    ADD COLUMN IF NOT EXISTS has_dependents BOOLEAN DEFAULT FALSE NOT NULL,
    DROP PRIMARY KEY,
    ADD PRIMARY KEY (seq, group_id),
    DROP INDEX IF EXISTS cauril_work_object,
    DROP INDEX IF EXISTS cauril_work_due,
    ADD INDEX IF NOT EXISTS cauril_job_object (object_key, place, seq),
    ADD INDEX IF NOT EXISTS cauril_job_due (node, group_id, type_code, due, seq);
SET STATEMENT max_statement_time = 0 FOR
    UPDATE cauril_job j STRAIGHT_JOIN cauril_event e ON e.seq = j.seq
    SET e.routed = ',1@1,', j.node = 0, j.token = 0, j.started = FALSE, j.type_code = CASE e.type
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
    WHERE NOT EXISTS (SELECT 1 FROM cauril_schema WHERE version >= 2);
DELETE FROM cauril_node WHERE NOT EXISTS (SELECT 1 FROM cauril_schema WHERE version >= 2);
INSERT IGNORE INTO cauril_schema (version, readable_from) VALUES (2, 2);
