-- Observer groups and accounts.
--
-- Run this file outside a transaction: psql -v ON_ERROR_STOP=1 -f 002.sql. After an error, such as a lock timeout, run
-- it again. Each DO block is one transaction. It waits at most 200 ms for a lock, because inserts queue behind it.

-- 1. Adds the columns of the two large tables, without a rewrite. Nodes of 0.1.0 keep working until step 4.
DO $$ BEGIN
    SET LOCAL lock_timeout = '200ms';
    -- Fails during an index build of another node, and blocks no insert.
    LOCK TABLE cauril_attempt, cauril_event IN SHARE UPDATE EXCLUSIVE MODE NOWAIT;
    ALTER TABLE cauril_attempt ADD COLUMN IF NOT EXISTS group_id INTEGER NOT NULL DEFAULT 1;
    -- "routed" lists the groups that have had a job for the event, each with the registry generation that created the
    -- job. "trace" is the W3C traceparent of the request that received the event.
    ALTER TABLE cauril_event
        ADD COLUMN IF NOT EXISTS account TEXT COLLATE "C" NOT NULL DEFAULT 'default',
        ADD COLUMN IF NOT EXISTS routed  TEXT COLLATE "C" NOT NULL DEFAULT ',1@0,',
        ADD COLUMN IF NOT EXISTS trace   TEXT COLLATE "C";

    -- An interrupted build leaves an invalid index.
    IF (SELECT NOT indisvalid FROM pg_index WHERE indexrelid = to_regclass('cauril_event_id')) THEN
        DROP INDEX cauril_event_id;
    END IF;
    IF (SELECT NOT indisvalid FROM pg_index WHERE indexrelid = to_regclass('cauril_attempt_key')) THEN
        DROP INDEX cauril_attempt_key;
    END IF;

    IF pg_relation_size('cauril_event') + pg_relation_size('cauril_attempt') < 1000000 THEN
        -- This takes milliseconds. A concurrent build would wait for every open transaction of the database.
        CREATE UNIQUE INDEX IF NOT EXISTS cauril_event_id ON cauril_event (id, account);
        CREATE UNIQUE INDEX IF NOT EXISTS cauril_attempt_key ON cauril_attempt (seq, group_id, n);
    ELSIF to_regclass('cauril_event_id') IS NULL OR to_regclass('cauril_attempt_key') IS NULL THEN
        -- Two concurrent builds on one table deadlock. This lease of 2 s excludes other nodes until step 2 has its
        -- table lock. An advisory lock cannot do that behind PgBouncer.
        INSERT INTO cauril_bookmark AS lease (name, seq, total) VALUES ('migration', 0, date_part('epoch', now()))
        ON CONFLICT (name) DO UPDATE SET total = excluded.total WHERE lease.total + 2 < excluded.total;
        IF NOT FOUND THEN
            RAISE lock_not_available USING MESSAGE = 'another session has just started to build the indexes';
        END IF;
    END IF;
END $$;

-- 2. Builds the new keys while inserts continue.
CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS cauril_event_id ON cauril_event (id, account);
CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS cauril_attempt_key ON cauril_attempt (seq, group_id, n);

-- 3. Makes the indexes constraints, which fails if one is invalid.
DO $$ BEGIN
    SET LOCAL lock_timeout = '200ms';
    LOCK TABLE cauril_attempt, cauril_event IN SHARE UPDATE EXCLUSIVE MODE;
    IF EXISTS (SELECT FROM pg_constraint WHERE conindid = 'cauril_event_id'::regclass) THEN
        RETURN;
    END IF;
    -- Without statistics, the planner assumes that few rows have the default values. With statistics of an empty
    -- table, it would cache full scans.
    IF pg_relation_size('cauril_event') >= 1000000 THEN
        ANALYZE cauril_event (account, routed), cauril_attempt (group_id);
    END IF;
    ALTER TABLE cauril_attempt
        DROP CONSTRAINT cauril_attempt_pkey,
        ADD CONSTRAINT cauril_attempt_key PRIMARY KEY USING INDEX cauril_attempt_key;
    ALTER TABLE cauril_event ADD CONSTRAINT cauril_event_id UNIQUE USING INDEX cauril_event_id;
END $$;

-- 4. Stops the nodes of 0.1.0: without cauril_work they store no event and start no attempt. Each running attempt
-- has a lock on that table, so it commits or rolls back first.
DO $$ BEGIN
    SET LOCAL lock_timeout = '200ms';
    IF NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = to_regclass('cauril_event_id')) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'the constraint cauril_event_id of step 3 is missing';
    END IF;
    ALTER TABLE IF EXISTS cauril_work RENAME TO cauril_job;
END $$;

-- 5. Converts the events that are not done, and creates the new tables. No node stores events until this commits.
DO $$ DECLARE
    privilege RECORD;
BEGIN
    SET LOCAL lock_timeout = '200ms';
    IF EXISTS (SELECT FROM cauril_schema WHERE version >= 2) THEN
        RETURN;
    END IF;

    -- One row for each event and group that is not done. While "after_id" is not 0, the job waits for the same event's
    -- job in that group, whose "has_dependents" is true.
    -- No statement rewrites the table, so it keeps the empty pages of 001.sql.
    ALTER TABLE cauril_job
        ADD COLUMN group_id       INTEGER NOT NULL DEFAULT 1,
        ADD COLUMN type_code      INTEGER NOT NULL DEFAULT 0,
        ADD COLUMN after_id       INTEGER NOT NULL DEFAULT 0,
        ADD COLUMN has_dependents BOOLEAN NOT NULL DEFAULT FALSE,
        DROP CONSTRAINT cauril_work_pkey;
    -- The update is faster without indexes.
    DROP INDEX cauril_work_object, cauril_work_due, cauril_work_node, cauril_work_resting, cauril_work_failing;
    UPDATE cauril_job SET node = 0, token = 0, started = FALSE, type_code = (SELECT CASE e.type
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
        FROM cauril_event e WHERE e.seq = cauril_job.seq);
    UPDATE cauril_event SET routed = ',1@1,' WHERE seq = ANY (ARRAY(SELECT seq FROM cauril_job));
    DELETE FROM cauril_node;
    ALTER TABLE cauril_job ADD PRIMARY KEY (seq, group_id);
    -- 001.sql explains the predicates.
    CREATE INDEX cauril_job_object ON cauril_job (object_key, place, seq) WHERE due IS NOT NULL AND object_key IS NOT NULL;
    CREATE INDEX cauril_job_due ON cauril_job (group_id, type_code, due, seq) WHERE node = 0 AND due IS NOT NULL;
    CREATE INDEX cauril_job_node ON cauril_job (node) WHERE node > 0;
    CREATE INDEX cauril_job_resting ON cauril_job (state, seq) WHERE due IS NULL;
    CREATE INDEX cauril_job_failing ON cauril_job (state, seq) WHERE failures > 0;

    -- One row. Every change of the registry locks it and increments "generation".
    CREATE TABLE cauril_registry (
        id         INTEGER PRIMARY KEY,
        generation INTEGER NOT NULL
    );

    -- Ids are never reused. Bit n of "type_codes" is set if the group observes the event type with the code n.
    -- "dead_notices" is true if a dead job of the group gets a row in cauril_dead_notice.
    CREATE TABLE cauril_group (
        id            INTEGER PRIMARY KEY,
        name          TEXT COLLATE "C" NOT NULL,
        application   TEXT COLLATE "C" NOT NULL,
        after_id      INTEGER NOT NULL,
        transactional BOOLEAN NOT NULL,
        batch_size    INTEGER NOT NULL,
        type_codes    BIGINT NOT NULL,
        deleted       BOOLEAN NOT NULL,
        dead_notices  BOOLEAN DEFAULT FALSE NOT NULL
    );

    -- The group of an observer method from a generation on.
    CREATE TABLE cauril_observer (
        generation  INTEGER NOT NULL,
        n           INTEGER NOT NULL,
        group_id    INTEGER NOT NULL,
        application TEXT COLLATE "C" NOT NULL,
        name        TEXT NOT NULL,
        PRIMARY KEY (generation, n)
    );

    -- The observers that a node declared when it started. "dead_notices" is true if it observes DeadJobEvent.
    CREATE TABLE cauril_registration (
        node         BIGINT PRIMARY KEY,
        generation   INTEGER NOT NULL,
        application  TEXT COLLATE "C" NOT NULL,
        observers    TEXT NOT NULL,
        dead_notices BOOLEAN DEFAULT FALSE NOT NULL,
        runs_jobs    BOOLEAN DEFAULT TRUE NOT NULL
    );

    -- Ids of events that another receiver has processed.
    CREATE TABLE cauril_imported (
        id      TEXT COLLATE "C" NOT NULL,
        account TEXT COLLATE "C" NOT NULL,
        PRIMARY KEY (id, account)
    );

    -- The hashes of the ids that an event's body refers to.
    CREATE TABLE cauril_related (
        id_hash BIGINT NOT NULL,
        seq     BIGINT NOT NULL,
        PRIMARY KEY (id_hash, seq)
    );

    -- The instances of DeadJobEvent that are not yet delivered. "n" is the number of the job's last attempt.
    CREATE TABLE cauril_dead_notice (
        seq      BIGINT NOT NULL,
        group_id INTEGER NOT NULL,
        n        INTEGER NOT NULL,
        due      BIGINT NOT NULL,
        failures INTEGER NOT NULL,
        cause    TEXT COLLATE "C",
        PRIMARY KEY (seq, group_id, n)
    );

    -- The events that the bulk command with the number "n" in cauril_action has changed.
    CREATE TABLE cauril_bulk_event (
        seq BIGINT NOT NULL,
        n   BIGINT NOT NULL,
        PRIMARY KEY (seq, n)
    );

    -- The event counts of the range of "seq" values that starts at "first_seq".
    CREATE TABLE cauril_segment (
        id        BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
        first_seq BIGINT NOT NULL,
        events    BIGINT NOT NULL,
        account   TEXT COLLATE "C" NOT NULL,
        type      TEXT COLLATE "C" NOT NULL,
        routed    TEXT COLLATE "C" NOT NULL
    );
    CREATE INDEX cauril_segment_seq ON cauril_segment (first_seq);

    -- Each role gets the privileges on the new tables that it has on cauril_job.
    FOR privilege IN
        SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::TEXT END AS grantee
        FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) WHERE oid = 'cauril_job'::regclass
    LOOP
        EXECUTE format(
            'GRANT %s ON cauril_registry, cauril_group, cauril_observer, cauril_registration, cauril_imported, '
            'cauril_related, cauril_dead_notice, cauril_bulk_event, cauril_segment TO %s',
            privilege.privilege_type, privilege.grantee);
    END LOOP;

    INSERT INTO cauril_registry (id, generation) VALUES (1, 1);
    INSERT INTO cauril_group (id, name, application, after_id, transactional, batch_size, type_codes, deleted)
    VALUES (1, 'default', 'default', 0, TRUE, 1, 524287, FALSE);
    INSERT INTO cauril_bookmark (name, seq, total) VALUES ('related', 0, 0), ('segmented', 0, 0);
    DELETE FROM cauril_bookmark WHERE name = 'migration';

    -- Group 0 pauses all groups.
    ALTER TABLE cauril_pause
        ADD COLUMN group_id INTEGER NOT NULL DEFAULT 0,
        DROP CONSTRAINT cauril_pause_pkey,
        ADD PRIMARY KEY (type, group_id);
    -- "expected" and "finished" are the progress of a bulk command.
    ALTER TABLE cauril_action
        ADD COLUMN group_id INTEGER NOT NULL DEFAULT 0,
        ADD COLUMN expected BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN finished BOOLEAN NOT NULL DEFAULT TRUE;
    ALTER TABLE cauril_event DROP CONSTRAINT cauril_event_id_key;
    INSERT INTO cauril_schema (version, readable_from) VALUES (2, 2);
END $$;
