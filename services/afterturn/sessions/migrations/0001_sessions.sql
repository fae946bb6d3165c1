CREATE TABLE sessions.stores (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_id text COLLATE "C" NOT NULL CONSTRAINT store_id_is_unique UNIQUE,
    display_name text NOT NULL,
    description text NOT NULL,
    metadata jsonb NOT NULL,
    creator_uid bigint NOT NULL,
    creator_name text NOT NULL,
    create_time timestamptz NOT NULL DEFAULT now(),
    update_time timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions.sessions (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_uid bigint NOT NULL CONSTRAINT store_exists REFERENCES sessions.stores ON DELETE CASCADE,
    revision bigint NOT NULL DEFAULT 1,
    item_count bigint NOT NULL DEFAULT 0,
    -- The highest sequence number given out. A pop or a clear never lowers it.
    last_seq bigint NOT NULL DEFAULT 0,
    -- In a fork, the items up to here are copies.
    copied_seq bigint NOT NULL DEFAULT 0,
    -- At least the transaction that last appended or relabelled. The feed finds new work by it.
    change_xid xid8 NOT NULL DEFAULT '0',
    create_time timestamptz NOT NULL DEFAULT now(),
    update_time timestamptz NOT NULL DEFAULT now(),
    last_activity_time timestamptz NOT NULL DEFAULT now(),
    session_id text COLLATE "C" NOT NULL,
    actor_id text COLLATE "C" NOT NULL,
    root_session_id text NOT NULL,
    parent_session_id text COLLATE "C",
    forked_from_session_id text,
    metadata jsonb NOT NULL,
    CONSTRAINT session_id_is_unique UNIQUE (store_uid, session_id),
    CONSTRAINT parent_exists FOREIGN KEY (store_uid, parent_session_id)
        REFERENCES sessions.sessions (store_uid, session_id) ON DELETE CASCADE
) WITH (autovacuum_vacuum_scale_factor = 0.05);

CREATE INDEX sessions_by_activity ON sessions.sessions (store_uid, last_activity_time, uid);
CREATE INDEX sessions_by_creation ON sessions.sessions (store_uid, create_time, uid);
CREATE INDEX sessions_by_actor_and_activity ON sessions.sessions (store_uid, actor_id, last_activity_time, uid);
CREATE INDEX sessions_by_actor_and_creation ON sessions.sessions (store_uid, actor_id, create_time, uid);
CREATE INDEX sessions_by_change ON sessions.sessions (store_uid, change_xid, uid);
CREATE INDEX sessions_by_parent ON sessions.sessions (store_uid, parent_session_id) WHERE parent_session_id IS NOT NULL;

CREATE TABLE sessions.items (
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    -- How many items stand before it. Items leave only from the end, so it never changes.
    position bigint NOT NULL,
    create_time timestamptz NOT NULL,
    event_time timestamptz,
    dedupe_key text COLLATE "C",
    -- JSON as it was sent. jsonb would reorder keys and refuse \u0000.
    data text NOT NULL,
    PRIMARY KEY (session_uid, seq)
);

CREATE UNIQUE INDEX dedupe_key_is_unique ON sessions.items (session_uid, dedupe_key) WHERE dedupe_key IS NOT NULL;

-- The results of appends and pops that had a request_id, kept for 24 hours.
CREATE TABLE sessions.append_receipts (
    session_uid bigint NOT NULL,
    revision bigint NOT NULL,
    first_seq bigint NOT NULL,
    create_time timestamptz NOT NULL,
    stored_count integer NOT NULL,
    request_id text COLLATE "C" NOT NULL,
    -- Which of the request's items were stored, from 1. NULL: all.
    kept integer[],
    PRIMARY KEY (session_uid, request_id)
);

CREATE TABLE sessions.pop_receipts (
    session_uid bigint NOT NULL REFERENCES sessions.sessions ON DELETE CASCADE,
    pop_time timestamptz NOT NULL DEFAULT now(),
    request_id text COLLATE "C" NOT NULL,
    -- The item. NULL if the session was empty.
    seq bigint,
    create_time timestamptz,
    event_time timestamptz,
    dedupe_key text,
    data text,
    PRIMARY KEY (session_uid, request_id)
);

CREATE INDEX append_receipts_by_age ON sessions.append_receipts (create_time);
CREATE INDEX pop_receipts_by_age ON sessions.pop_receipts (pop_time);

-- In place of foreign keys, which would look the session up again for every row that an append or a fork writes.
-- Both hold its row's lock, so nothing can be added behind this.
CREATE FUNCTION sessions.delete_contents() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM sessions.items WHERE session_uid = OLD.uid;
    DELETE FROM sessions.append_receipts WHERE session_uid = OLD.uid;
    RETURN NULL;
END $$;

CREATE TRIGGER contents_go_with_their_session AFTER DELETE ON sessions.sessions
FOR EACH ROW EXECUTE FUNCTION sessions.delete_contents();

-- Some adapters pop by clearing a session and appending the rest again. These hashes let a pipeline see
-- that such an item is old, so that a replay cannot bring back what was erased from memory.
CREATE TABLE sessions.cleared_items (
    session_uid bigint NOT NULL REFERENCES sessions.sessions ON DELETE CASCADE,
    position bigint NOT NULL,
    hash bigint NOT NULL,
    create_time timestamptz NOT NULL,
    PRIMARY KEY (session_uid, position, hash)
);

-- NULL for a large item, which spares a clear from reading it.
CREATE FUNCTION sessions.replay_hash(data text) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN CASE WHEN octet_length(data) <= 65536 THEN hashtextextended(data, 0) END;

-- Where each of these sessions stands. `index` counts from 0.
CREATE FUNCTION sessions.versions(stores bigint[], ids text[])
RETURNS TABLE (index bigint, uid bigint, revision bigint, last_activity_time timestamptz)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    RETURN QUERY SELECT n - 1, s.* FROM unnest(stores, ids) WITH ORDINALITY AS wanted (store, id, n), LATERAL (
        SELECT s.uid, s.revision, s.last_activity_time FROM sessions.sessions s
        WHERE s.store_uid = store AND s.session_id = id LIMIT 1) s;
END $$;

-- Each write below locks the session's row first, so its later statements see every earlier write. It returns no row
-- if there is no such session. Its `outcome` is `done`, `repeated` for a known request id, or `stale` for a wrong
-- revision.

-- Makes several appends, of `counts` items each. Without `wait`, it passes over the sessions that are locked.
CREATE FUNCTION sessions.append_batch(
    stores bigint[], ids text[], requests text[], expected bigint[], counts integer[],
    all_texts text[], all_event_times timestamptz[], all_keys text[], wait boolean
) RETURNS TABLE (
    index integer, outcome text, uid bigint, revision bigint, first_seq bigint, create_time timestamptz,
    stored_count integer, kept integer[]
) LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
    taken integer := 0;
    first_position bigint;
    texts text[];
    event_times timestamptz[];
    keys text[];
BEGIN
    FOR a IN 1 .. cardinality(ids) LOOP
        index := a - 1;
        texts := all_texts[taken + 1 : taken + counts[a]];
        event_times := all_event_times[taken + 1 : taken + counts[a]];
        keys := all_keys[taken + 1 : taken + counts[a]];
        kept := NULL;
        taken := taken + counts[a];

        IF wait THEN
            PERFORM FROM sessions.sessions s WHERE s.store_uid = stores[a] AND s.session_id = ids[a] FOR NO KEY UPDATE;
        END IF;
        SELECT s.uid, s.revision, s.last_seq + 1, s.item_count, greatest(clock_timestamp(), s.last_activity_time)
        INTO uid, revision, first_seq, first_position, create_time
        FROM sessions.sessions s WHERE s.store_uid = stores[a] AND s.session_id = ids[a] FOR NO KEY UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND;

        IF requests[a] IS NOT NULL THEN
            RETURN QUERY
            SELECT index, 'repeated', r.session_uid, r.revision, r.first_seq, r.create_time, r.stored_count, r.kept
            FROM sessions.append_receipts r WHERE r.session_uid = uid AND r.request_id = requests[a];
            CONTINUE WHEN FOUND;
        END IF;
        IF revision <> expected[a] THEN
            outcome := 'stale';
            RETURN NEXT;
            CONTINUE;
        END IF;

        IF keys IS NOT NULL THEN
            SELECT coalesce(array_agg(n ORDER BY n), '{}'), array_agg(data ORDER BY n),
                   array_agg(event_time ORDER BY n), array_agg(key ORDER BY n)
            INTO kept, texts, event_times, keys
            FROM (SELECT *, min(n) OVER (PARTITION BY key) AS first_with_key
                  FROM unnest(texts, event_times, keys) WITH ORDINALITY AS sent (data, event_time, key, n)) sent
            WHERE key IS NULL OR n = first_with_key AND (
                SELECT true FROM sessions.items i WHERE i.session_uid = uid AND i.dedupe_key = key COLLATE "C") IS NULL;
        END IF;
        stored_count := coalesce(cardinality(texts), 0);

        IF stored_count > 0 THEN
            revision := revision + 1;
            INSERT INTO sessions.items (session_uid, seq, position, create_time, event_time, dedupe_key, data)
            SELECT uid, first_seq + n - 1, first_position + n - 1, append_batch.create_time, event_time, key, data
            FROM unnest(texts, event_times, keys) WITH ORDINALITY AS sent (data, event_time, key, n);
            UPDATE sessions.sessions s
            SET revision = append_batch.revision, last_seq = s.last_seq + stored_count,
                item_count = s.item_count + stored_count, last_activity_time = append_batch.create_time,
                change_xid = greatest(s.change_xid, pg_current_xact_id())
            WHERE s.uid = append_batch.uid;
        END IF;
        IF requests[a] IS NOT NULL THEN
            INSERT INTO sessions.append_receipts
            VALUES (uid, revision, first_seq, create_time, stored_count, requests[a], kept);
        END IF;
        outcome := 'done';
        RETURN NEXT;
    END LOOP;
END $$;

CREATE FUNCTION sessions.pop_item(store bigint, id text, request text, expected bigint) RETURNS TABLE (
    outcome text, uid bigint, revision bigint,
    seq bigint, data text, create_time timestamptz, event_time timestamptz, dedupe_key text
) LANGUAGE plpgsql AS $$
BEGIN
    SELECT s.uid, s.revision INTO uid, revision
    FROM sessions.sessions s WHERE s.store_uid = store AND s.session_id = id FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    SELECT r.seq, r.data, r.create_time, r.event_time, r.dedupe_key INTO seq, data, create_time, event_time, dedupe_key
    FROM sessions.pop_receipts r WHERE r.session_uid = uid AND r.request_id = request;
    IF FOUND THEN
        outcome := 'repeated';
    ELSIF revision <> expected THEN
        outcome := 'stale';
    ELSE
        outcome := 'done';
        DELETE FROM sessions.items i
        WHERE i.session_uid = uid AND i.seq = (SELECT max(l.seq) FROM sessions.items l WHERE l.session_uid = uid)
        RETURNING i.seq, i.data, i.create_time, i.event_time, i.dedupe_key
        INTO seq, data, create_time, event_time, dedupe_key;
        IF FOUND THEN
            UPDATE sessions.sessions s
            SET revision = s.revision + 1, item_count = s.item_count - 1,
                last_activity_time = greatest(clock_timestamp(), s.last_activity_time)
            WHERE s.uid = pop_item.uid;
        END IF;
        IF request IS NOT NULL THEN
            INSERT INTO sessions.pop_receipts
            VALUES (uid, now(), request, seq, create_time, event_time, dedupe_key, data);
        END IF;
    END IF;
    RETURN NEXT;
END $$;

CREATE FUNCTION sessions.clear_items(store bigint, id text, expected bigint)
RETURNS TABLE (outcome text, uid bigint, revision bigint) LANGUAGE plpgsql AS $$
BEGIN
    SELECT s.uid, s.revision INTO uid, revision
    FROM sessions.sessions s WHERE s.store_uid = store AND s.session_id = id FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    IF revision <> expected THEN
        outcome := 'stale';
    ELSE
        outcome := 'done';
        WITH gone AS (DELETE FROM sessions.items i WHERE i.session_uid = uid
                      RETURNING i.position, sessions.replay_hash(i.data) AS hash, i.create_time)
        INSERT INTO sessions.cleared_items SELECT uid, gone.* FROM gone WHERE hash IS NOT NULL ON CONFLICT DO NOTHING;
        UPDATE sessions.sessions s
        SET revision = s.revision + 1, item_count = 0,
            last_activity_time = greatest(clock_timestamp(), s.last_activity_time)
        WHERE s.uid = clear_items.uid;
    END IF;
    RETURN NEXT;
END $$;
