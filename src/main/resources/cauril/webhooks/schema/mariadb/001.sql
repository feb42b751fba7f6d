-- Times are milliseconds since 1970 on the database's clock; "created" and "place" are nanoseconds.
-- Each statement commits by itself, so each can be run again after an interruption.

-- Every event, for ever. Workers never lock or change a row.
CREATE TABLE IF NOT EXISTS cauril_event (
    seq        BIGINT AUTO_INCREMENT PRIMARY KEY,
    object_key BIGINT NOT NULL,
    created    BIGINT,
    received   BIGINT NOT NULL,
    digest     BIGINT NOT NULL,
    livemode   BOOLEAN NOT NULL,
    id         VARCHAR(510) NOT NULL UNIQUE,
    type       VARCHAR(510) NOT NULL,
    object_id  VARCHAR(510),
    body       LONGBLOB
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
CREATE INDEX IF NOT EXISTS cauril_event_object ON cauril_event (object_id, created);
CREATE INDEX IF NOT EXISTS cauril_event_type ON cauril_event (type, seq);

-- Every event that is not done. "node" is 0 unless a node has claimed it; "due" is null unless it is to run.
CREATE TABLE IF NOT EXISTS cauril_work (
    seq        BIGINT PRIMARY KEY,
    object_key BIGINT NOT NULL,
    place      BIGINT NOT NULL,
    due        BIGINT,
    node       BIGINT DEFAULT 0 NOT NULL,
    token      BIGINT DEFAULT 0 NOT NULL,
    attempts   INTEGER DEFAULT 0 NOT NULL,
    failures   INTEGER DEFAULT 0 NOT NULL,
    crashes    INTEGER DEFAULT 0 NOT NULL,
    started    BOOLEAN DEFAULT FALSE NOT NULL,
    state      VARCHAR(16) NOT NULL,
    cause      VARCHAR(510)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
CREATE INDEX IF NOT EXISTS cauril_work_object ON cauril_work (object_key, place, seq);
CREATE INDEX IF NOT EXISTS cauril_work_due ON cauril_work (node, due, seq);

CREATE TABLE IF NOT EXISTS cauril_attempt (
    seq     BIGINT NOT NULL,
    started BIGINT NOT NULL,
    millis  BIGINT NOT NULL,
    n       INTEGER NOT NULL,
    outcome VARCHAR(16) NOT NULL,
    node    VARCHAR(510) NOT NULL,
    cause   VARCHAR(510),
    error   MEDIUMTEXT,
    PRIMARY KEY (seq, n)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- Signed bodies that had a known id but other bytes.
CREATE TABLE IF NOT EXISTS cauril_conflict (
    seq       BIGINT NOT NULL,
    digest    BIGINT NOT NULL,
    copies    BIGINT NOT NULL,
    last_seen BIGINT NOT NULL,
    PRIMARY KEY (seq, digest)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

CREATE TABLE IF NOT EXISTS cauril_node (
    id        BIGINT PRIMARY KEY,
    heartbeat BIGINT NOT NULL,
    name      VARCHAR(510) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- The empty type pauses all.
CREATE TABLE IF NOT EXISTS cauril_pause (
    type VARCHAR(510) PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- Always empty: an attempt inserts its object here and deletes it again, which locks the key until it ends.
CREATE TABLE IF NOT EXISTS cauril_lock (
    object_key BIGINT PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- What operators did. "seq" is the event, if it was done to one.
CREATE TABLE IF NOT EXISTS cauril_action (
    n        BIGINT PRIMARY KEY,
    taken    BIGINT NOT NULL,
    seq      BIGINT,
    events   BIGINT NOT NULL,
    verified BOOLEAN NOT NULL,
    who      VARCHAR(510) NOT NULL,
    kind     VARCHAR(16) NOT NULL,
    target   VARCHAR(4000) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
CREATE INDEX IF NOT EXISTS cauril_action_event ON cauril_action (seq);

-- The console's chart. Nodes add to the current minute every few seconds.
CREATE TABLE IF NOT EXISTS cauril_traffic (
    started  BIGINT PRIMARY KEY,
    received BIGINT NOT NULL,
    done     BIGINT NOT NULL,
    failed   BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- How far counting and pruning have come through cauril_event. Operators' transactions queue at the row "turn".
CREATE TABLE IF NOT EXISTS cauril_bookmark (
    name  VARCHAR(16) PRIMARY KEY,
    seq   BIGINT NOT NULL,
    total BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
INSERT IGNORE INTO cauril_bookmark (name, seq, total) VALUES ('counted', 0, 0), ('pruned', 0, 0), ('turn', 0, 0);

-- Events that pruning passed while they were pending or dead, and comes back to.
CREATE TABLE IF NOT EXISTS cauril_spared (
    seq BIGINT PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- A release that knows only versions below "readable_from" refuses this schema.
CREATE TABLE IF NOT EXISTS cauril_schema (
    version       INTEGER PRIMARY KEY,
    readable_from INTEGER NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
INSERT INTO cauril_schema (version, readable_from) VALUES (1, 1);
