-- Creates version 2 directly, because no release has used version 1 on MySQL. There is no 002.sql.
--
-- Times are milliseconds since 1970 on the database's clock; "created" and "place" are nanoseconds.
-- Each statement commits by itself and is repeatable.

-- Every event, permanently. Workers never lock or change a row.
-- "routed" lists the groups that have had a job for the event, each with the registry generation that created the job.
-- "trace" is the W3C traceparent of the request that received the event.
CREATE TABLE IF NOT EXISTS cauril_event (
    seq        BIGINT AUTO_INCREMENT PRIMARY KEY,
    object_key BIGINT NOT NULL,
    created    BIGINT,
    received   BIGINT NOT NULL,
    digest     BIGINT NOT NULL,
    livemode   BOOLEAN NOT NULL,
    id         VARCHAR(510) NOT NULL,
    type       VARCHAR(510) NOT NULL,
    object_id  VARCHAR(510),
    body       LONGBLOB,
    account    VARCHAR(40) DEFAULT 'default' NOT NULL,
    routed     VARCHAR(4000) DEFAULT ',1@0,' NOT NULL,
    trace      VARCHAR(55),
    UNIQUE INDEX cauril_event_id (id, account),
    INDEX cauril_event_object (object_id, created),
    INDEX cauril_event_type (type, seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- One row for each event and group that is not done. While "after_id" is not 0, the job waits for the same event's
-- job in that group, whose "has_dependents" is true.
-- "node" is 0 unless a node has claimed the job. "due" is null unless the job is scheduled.
CREATE TABLE IF NOT EXISTS cauril_job (
    seq            BIGINT NOT NULL,
    object_key     BIGINT NOT NULL,
    place          BIGINT NOT NULL,
    due            BIGINT,
    node           BIGINT DEFAULT 0 NOT NULL,
    token          BIGINT DEFAULT 0 NOT NULL,
    attempts       INTEGER DEFAULT 0 NOT NULL,
    failures       INTEGER DEFAULT 0 NOT NULL,
    crashes        INTEGER DEFAULT 0 NOT NULL,
    started        BOOLEAN DEFAULT FALSE NOT NULL,
    state          VARCHAR(16) NOT NULL,
    cause          VARCHAR(510),
    group_id       INTEGER DEFAULT 1 NOT NULL,
    type_code      INTEGER DEFAULT 0 NOT NULL,
    after_id       INTEGER DEFAULT 0 NOT NULL,
    has_dependents BOOLEAN DEFAULT FALSE NOT NULL,
    PRIMARY KEY (seq, group_id),
    INDEX cauril_job_object (object_key, place, seq),
    INDEX cauril_job_due (node, group_id, type_code, due, seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS cauril_attempt (
    seq      BIGINT NOT NULL,
    started  BIGINT NOT NULL,
    millis   BIGINT NOT NULL,
    n        INTEGER NOT NULL,
    outcome  VARCHAR(16) NOT NULL,
    node     VARCHAR(510) NOT NULL,
    cause    VARCHAR(510),
    error    MEDIUMTEXT,
    group_id INTEGER DEFAULT 1 NOT NULL,
    PRIMARY KEY (seq, group_id, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- Signed bodies that had a known id but other bytes.
CREATE TABLE IF NOT EXISTS cauril_conflict (
    seq       BIGINT NOT NULL,
    digest    BIGINT NOT NULL,
    copies    BIGINT NOT NULL,
    last_seen BIGINT NOT NULL,
    PRIMARY KEY (seq, digest)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS cauril_node (
    id        BIGINT PRIMARY KEY,
    heartbeat BIGINT NOT NULL,
    name      VARCHAR(510) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The empty type pauses all types, and group 0 all groups.
CREATE TABLE IF NOT EXISTS cauril_pause (
    type     VARCHAR(510) NOT NULL,
    group_id INTEGER DEFAULT 0 NOT NULL,
    PRIMARY KEY (type, group_id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- Always empty: an attempt inserts its object key and deletes it again, which locks the key until the attempt ends.
CREATE TABLE IF NOT EXISTS cauril_lock (
    object_key BIGINT PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The audit log. "seq" is the event of a command for one event.
-- "expected" and "finished" are the progress of a bulk command.
CREATE TABLE IF NOT EXISTS cauril_action (
    n        BIGINT PRIMARY KEY,
    taken    BIGINT NOT NULL,
    seq      BIGINT,
    events   BIGINT NOT NULL,
    verified BOOLEAN NOT NULL,
    who      VARCHAR(510) NOT NULL,
    kind     VARCHAR(16) NOT NULL,
    target   VARCHAR(4000) NOT NULL,
    group_id INTEGER DEFAULT 0 NOT NULL,
    expected BIGINT DEFAULT 0 NOT NULL,
    finished BOOLEAN DEFAULT TRUE NOT NULL,
    INDEX cauril_action_event (seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The throughput per minute. Nodes add to the current minute every few seconds.
CREATE TABLE IF NOT EXISTS cauril_traffic (
    started  BIGINT PRIMARY KEY,
    received BIGINT NOT NULL,
    done     BIGINT NOT NULL,
    failed   BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The cursors of maintenance tasks in cauril_event. Each transaction of a command locks the row "turn".
CREATE TABLE IF NOT EXISTS cauril_bookmark (
    name  VARCHAR(16) PRIMARY KEY,
    seq   BIGINT NOT NULL,
    total BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- Events whose pruning is deferred, because they were pending or dead.
CREATE TABLE IF NOT EXISTS cauril_spared (
    seq BIGINT PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- One row. Every change of the registry locks it and increments "generation".
CREATE TABLE IF NOT EXISTS cauril_registry (
    id         INTEGER PRIMARY KEY,
    generation INTEGER NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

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
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The group of an observer method from a generation on.
CREATE TABLE IF NOT EXISTS cauril_observer (
    generation  INTEGER NOT NULL,
    n           INTEGER NOT NULL,
    group_id    INTEGER NOT NULL,
    application VARCHAR(40) NOT NULL,
    name        MEDIUMTEXT NOT NULL,
    PRIMARY KEY (generation, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The observers that a node declared when it started. "dead_notices" is true if it observes DeadJobEvent.
CREATE TABLE IF NOT EXISTS cauril_registration (
    node         BIGINT PRIMARY KEY,
    generation   INTEGER NOT NULL,
    application  VARCHAR(40) NOT NULL,
    observers    MEDIUMTEXT NOT NULL,
    dead_notices BOOLEAN DEFAULT FALSE NOT NULL,
    runs_jobs    BOOLEAN DEFAULT TRUE NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- Ids of events that another receiver has processed.
CREATE TABLE IF NOT EXISTS cauril_imported (
    id      VARCHAR(510) NOT NULL,
    account VARCHAR(40) NOT NULL,
    PRIMARY KEY (id, account)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The hashes of the ids that an event's body refers to.
CREATE TABLE IF NOT EXISTS cauril_related (
    id_hash BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    PRIMARY KEY (id_hash, seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The instances of DeadJobEvent that are not yet delivered. "n" is the number of the job's last attempt.
CREATE TABLE IF NOT EXISTS cauril_dead_notice (
    seq      BIGINT NOT NULL,
    group_id INTEGER NOT NULL,
    n        INTEGER NOT NULL,
    due      BIGINT NOT NULL,
    failures INTEGER NOT NULL,
    cause    VARCHAR(510),
    PRIMARY KEY (seq, group_id, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The events that the bulk command with the number "n" in cauril_action has changed.
CREATE TABLE IF NOT EXISTS cauril_bulk_event (
    seq BIGINT NOT NULL,
    n   BIGINT NOT NULL,
    PRIMARY KEY (seq, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- The event counts of the range of "seq" values that starts at "first_seq".
CREATE TABLE IF NOT EXISTS cauril_segment (
    id        BIGINT AUTO_INCREMENT PRIMARY KEY,
    first_seq BIGINT NOT NULL,
    events    BIGINT NOT NULL,
    account   VARCHAR(40) NOT NULL,
    type      VARCHAR(510) NOT NULL,
    routed    VARCHAR(4000) NOT NULL,
    INDEX cauril_segment_seq (first_seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- A release that knows only versions below "readable_from" refuses this schema.
CREATE TABLE IF NOT EXISTS cauril_schema (
    version       INTEGER PRIMARY KEY,
    readable_from INTEGER NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

INSERT IGNORE INTO cauril_registry (id, generation) VALUES (1, 1);
INSERT IGNORE INTO cauril_group (id, name, application, after_id, transactional, batch_size, type_codes, deleted)
VALUES (1, 'default', 'default', 0, TRUE, 1, 524287, FALSE);
INSERT IGNORE INTO cauril_bookmark (name, seq, total)
VALUES ('counted', 0, 0), ('pruned', 0, 0), ('turn', 0, 0), ('related', 0, 0), ('segmented', 0, 0);
INSERT IGNORE INTO cauril_schema (version, readable_from) VALUES (1, 1), (2, 2);
