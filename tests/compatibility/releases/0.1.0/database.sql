--
-- PostgreSQL database dump
--

\restrict fHHnkQR0NCQudH1twEr2YiDwCO0JqoQP0TUFdRqE88M1YU6isHfc3yEJajiWgRF

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: access; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA access;


--
-- Name: memory; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memory;


--
-- Name: pipelines; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA pipelines;


--
-- Name: sessions; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA sessions;


--
-- Name: vector; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;


--
-- Name: EXTENSION vector; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION vector IS 'vector data type and ivfflat and hnsw access methods';


--
-- Name: pgqueuer_status; Type: TYPE; Schema: pipelines; Owner: -
--

CREATE TYPE pipelines.pgqueuer_status AS ENUM (
    'queued',
    'picked',
    'successful',
    'exception',
    'canceled',
    'deleted',
    'failed'
);


--
-- Name: queue_embedding(); Type: FUNCTION; Schema: memory; Owner: -
--

CREATE FUNCTION memory.queue_embedding() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO memory.embedding_queue (model_uid, entry_uid) SELECT uid, NEW.uid FROM memory.embedding_models;
    RETURN NULL;
END $$;


--
-- Name: fn_pgqueuer_changed(); Type: FUNCTION; Schema: pipelines; Owner: -
--

CREATE FUNCTION pipelines.fn_pgqueuer_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    to_emit BOOLEAN := false;  -- Flag to decide whether to emit a notification
BEGIN
    -- Check operation type and set the emit flag accordingly
    IF TG_OP = 'UPDATE' AND OLD IS DISTINCT FROM NEW THEN
        to_emit := true;
    ELSIF TG_OP = 'DELETE' THEN
        to_emit := true;
    ELSIF TG_OP = 'INSERT' THEN
        to_emit := true;
    ELSIF TG_OP = 'TRUNCATE' THEN
        to_emit := true;
    END IF;

    -- Perform notification if the emit flag is set
    IF to_emit THEN
        PERFORM pg_notify(
            'ch_pgqueuer',
            json_build_object(
                'channel', 'ch_pgqueuer',
                'operation', lower(TG_OP),
                'sent_at', NOW(),
                'table', TG_TABLE_NAME,
                'type', 'table_changed_event'
            )::text
        );
    END IF;

    -- Return appropriate value based on the operation
    IF TG_OP IN ('INSERT', 'UPDATE') THEN
        RETURN NEW;
    ELSIF TG_OP = 'DELETE' THEN
        RETURN OLD;
    ELSE
        RETURN NULL; -- For TRUNCATE and other non-row-specific contexts
    END IF;

END;
$$;


--
-- Name: append_batch(bigint[], text[], text[], bigint[], integer[], text[], timestamp with time zone[], text[], boolean); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.append_batch(stores bigint[], ids text[], requests text[], expected bigint[], counts integer[], all_texts text[], all_event_times timestamp with time zone[], all_keys text[], wait boolean) RETURNS TABLE(index integer, outcome text, uid bigint, revision bigint, first_seq bigint, create_time timestamp with time zone, stored_count integer, kept integer[])
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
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


--
-- Name: clear_items(bigint, text, bigint); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.clear_items(store bigint, id text, expected bigint) RETURNS TABLE(outcome text, uid bigint, revision bigint)
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: delete_contents(); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.delete_contents() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM sessions.items WHERE session_uid = OLD.uid;
    DELETE FROM sessions.append_receipts WHERE session_uid = OLD.uid;
    RETURN NULL;
END $$;


--
-- Name: pop_item(bigint, text, text, bigint); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.pop_item(store bigint, id text, request text, expected bigint) RETURNS TABLE(outcome text, uid bigint, revision bigint, seq bigint, data text, create_time timestamp with time zone, event_time timestamp with time zone, dedupe_key text)
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: replay_hash(text); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.replay_hash(data text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (octet_length(data) <= 65536) THEN hashtextextended(data, (0)::bigint) ELSE NULL::bigint END;


--
-- Name: versions(bigint[], text[]); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.versions(stores bigint[], ids text[]) RETURNS TABLE(index bigint, uid bigint, revision bigint, last_activity_time timestamp with time zone)
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    RETURN QUERY SELECT n - 1, s.* FROM unnest(stores, ids) WITH ORDINALITY AS wanted (store, id, n), LATERAL (
        SELECT s.uid, s.revision, s.last_activity_time FROM sessions.sessions s
        WHERE s.store_uid = store AND s.session_id = id LIMIT 1) s;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: grants; Type: TABLE; Schema: access; Owner: -
--

CREATE TABLE access.grants (
    store_schema text NOT NULL,
    store_uid bigint NOT NULL,
    principal_name text NOT NULL COLLATE pg_catalog."C",
    principal_type smallint NOT NULL,
    permission smallint NOT NULL
);


--
-- Name: migrations; Type: TABLE; Schema: access; Owner: -
--

CREATE TABLE access.migrations (
    version integer NOT NULL,
    apply_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: principals; Type: TABLE; Schema: access; Owner: -
--

CREATE TABLE access.principals (
    uid bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    type smallint NOT NULL,
    admin boolean NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: principals_uid_seq; Type: SEQUENCE; Schema: access; Owner: -
--

ALTER TABLE access.principals ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME access.principals_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: tokens; Type: TABLE; Schema: access; Owner: -
--

CREATE TABLE access.tokens (
    uid bigint NOT NULL,
    principal_uid bigint NOT NULL,
    token_id text NOT NULL,
    sha256 bytea NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    expire_time timestamp with time zone,
    parent_sha256 bytea
);


--
-- Name: tokens_uid_seq; Type: SEQUENCE; Schema: access; Owner: -
--

ALTER TABLE access.tokens ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME access.tokens_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: actors; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.actors (
    uid bigint NOT NULL,
    store_uid bigint NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    version bigint DEFAULT 1 NOT NULL,
    erase_time timestamp with time zone
);


--
-- Name: actors_uid_seq; Type: SEQUENCE; Schema: memory; Owner: -
--

ALTER TABLE memory.actors ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.actors_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: changes; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.changes (
    uid bigint NOT NULL,
    store_uid bigint NOT NULL,
    actor_uid bigint NOT NULL,
    source_type smallint NOT NULL,
    run text NOT NULL,
    reverts bigint,
    reverted boolean DEFAULT false NOT NULL,
    entries_added integer NOT NULL,
    entries_updated integer NOT NULL,
    entries_deleted integer NOT NULL,
    entry_ids text[] NOT NULL,
    paths text[] NOT NULL,
    edits jsonb NOT NULL,
    content_bytes bigint NOT NULL,
    create_time timestamp with time zone NOT NULL
);


--
-- Name: changes_uid_seq; Type: SEQUENCE; Schema: memory; Owner: -
--

ALTER TABLE memory.changes ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.changes_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: checkpoints; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.checkpoints (
    actor_uid bigint NOT NULL,
    pipeline_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    run text NOT NULL,
    run_seq bigint NOT NULL
);


--
-- Name: closed_runs; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.closed_runs (
    run text NOT NULL,
    pipeline_uid bigint NOT NULL
);


--
-- Name: embedding_models; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.embedding_models (
    uid integer NOT NULL,
    name text NOT NULL,
    backfilled boolean DEFAULT false NOT NULL,
    use_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: embedding_models_uid_seq; Type: SEQUENCE; Schema: memory; Owner: -
--

ALTER TABLE memory.embedding_models ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.embedding_models_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: embedding_queue; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.embedding_queue (
    uid bigint NOT NULL,
    model_uid integer NOT NULL,
    entry_uid bigint NOT NULL,
    due_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: embedding_queue_uid_seq; Type: SEQUENCE; Schema: memory; Owner: -
--

ALTER TABLE memory.embedding_queue ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.embedding_queue_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: embeddings; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.embeddings (
    entry_uid bigint NOT NULL,
    model_uid integer NOT NULL,
    digest bytea NOT NULL,
    embedding public.halfvec NOT NULL
);


--
-- Name: entries; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.entries (
    uid bigint NOT NULL,
    store_uid bigint NOT NULL,
    actor_uid bigint NOT NULL,
    version bigint NOT NULL,
    entry_id text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    session_id text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL,
    description text NOT NULL,
    pinned boolean NOT NULL,
    source_type smallint NOT NULL,
    etag text NOT NULL,
    sources jsonb NOT NULL,
    create_time timestamp with time zone NOT NULL,
    update_time timestamp with time zone NOT NULL
);


--
-- Name: entries_uid_seq; Type: SEQUENCE; Schema: memory; Owner: -
--

ALTER TABLE memory.entries ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.entries_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: erased_messages; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.erased_messages (
    actor_uid bigint NOT NULL,
    fingerprint bytea NOT NULL
);


--
-- Name: forgotten_sources; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.forgotten_sources (
    actor_uid bigint NOT NULL,
    fingerprint bytea NOT NULL,
    change_uid bigint NOT NULL
);


--
-- Name: migrations; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.migrations (
    version integer NOT NULL,
    apply_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: progress; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.progress (
    actor_uid bigint NOT NULL,
    run text NOT NULL,
    pipeline_uid bigint NOT NULL,
    windows integer NOT NULL,
    entries_added integer NOT NULL,
    entries_updated integer NOT NULL,
    entries_deleted integer NOT NULL,
    tally bytea NOT NULL
);


--
-- Name: proposals; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.proposals (
    actor_uid bigint NOT NULL,
    run text NOT NULL,
    pipeline_uid bigint NOT NULL,
    request bytea NOT NULL,
    preview jsonb NOT NULL
);


--
-- Name: seen_messages; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.seen_messages (
    actor_uid bigint NOT NULL,
    pipeline_uid bigint NOT NULL,
    fingerprint bytea NOT NULL,
    run text NOT NULL
);


--
-- Name: stores; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.stores (
    uid bigint NOT NULL,
    store_id text NOT NULL COLLATE pg_catalog."C",
    display_name text DEFAULT ''::text NOT NULL,
    description text NOT NULL,
    metadata jsonb NOT NULL,
    creator_uid bigint NOT NULL,
    creator_name text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: stores_uid_seq; Type: SEQUENCE; Schema: memory; Owner: -
--

ALTER TABLE memory.stores ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.stores_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: allowance; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.allowance (
    only_row boolean DEFAULT true NOT NULL,
    leases jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT allowance_only_row_check CHECK (only_row)
);


--
-- Name: backlog; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.backlog (
    pipeline_uid bigint NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    session_uid bigint NOT NULL,
    last_seq bigint NOT NULL,
    copied_seq bigint NOT NULL,
    read_seq bigint DEFAULT 0 NOT NULL,
    last_activity_time timestamp with time zone NOT NULL,
    unread_since timestamp with time zone NOT NULL
);


--
-- Name: backoffs; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.backoffs (
    pipeline_uid bigint NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    delay interval NOT NULL,
    retry_time timestamp with time zone NOT NULL
);


--
-- Name: migrations; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.migrations (
    version integer NOT NULL,
    apply_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: pgqueuer; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.pgqueuer (
    id bigint NOT NULL,
    priority integer NOT NULL,
    queue_manager_id uuid,
    created timestamp with time zone DEFAULT now() NOT NULL,
    updated timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat timestamp with time zone DEFAULT now() NOT NULL,
    execute_after timestamp with time zone DEFAULT now() NOT NULL,
    status pipelines.pgqueuer_status NOT NULL,
    entrypoint text NOT NULL,
    dedupe_key text,
    payload bytea,
    headers jsonb,
    attempts integer DEFAULT 0 NOT NULL,
    slot bigint
);


--
-- Name: pgqueuer_id_seq; Type: SEQUENCE; Schema: pipelines; Owner: -
--

CREATE SEQUENCE pipelines.pgqueuer_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: pgqueuer_id_seq; Type: SEQUENCE OWNED BY; Schema: pipelines; Owner: -
--

ALTER SEQUENCE pipelines.pgqueuer_id_seq OWNED BY pipelines.pgqueuer.id;


--
-- Name: pgqueuer_log; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.pgqueuer_log (
    id bigint NOT NULL,
    created timestamp with time zone DEFAULT now() NOT NULL,
    job_id bigint NOT NULL,
    status pipelines.pgqueuer_status NOT NULL,
    priority integer NOT NULL,
    entrypoint text NOT NULL,
    traceback jsonb,
    aggregated boolean DEFAULT false
);


--
-- Name: pgqueuer_log_id_seq; Type: SEQUENCE; Schema: pipelines; Owner: -
--

ALTER TABLE pipelines.pgqueuer_log ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME pipelines.pgqueuer_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pgqueuer_schedules; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.pgqueuer_schedules (
    id bigint NOT NULL,
    expression text NOT NULL,
    entrypoint text NOT NULL,
    heartbeat timestamp with time zone DEFAULT now() NOT NULL,
    created timestamp with time zone DEFAULT now() NOT NULL,
    updated timestamp with time zone DEFAULT now() NOT NULL,
    next_run timestamp with time zone DEFAULT now() NOT NULL,
    last_run timestamp with time zone,
    status pipelines.pgqueuer_status DEFAULT 'queued'::pipelines.pgqueuer_status
);


--
-- Name: pgqueuer_schedules_id_seq; Type: SEQUENCE; Schema: pipelines; Owner: -
--

CREATE SEQUENCE pipelines.pgqueuer_schedules_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: pgqueuer_schedules_id_seq; Type: SEQUENCE OWNED BY; Schema: pipelines; Owner: -
--

ALTER SEQUENCE pipelines.pgqueuer_schedules_id_seq OWNED BY pipelines.pgqueuer_schedules.id;


--
-- Name: pgqueuer_statistics; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.pgqueuer_statistics (
    id bigint NOT NULL,
    created timestamp with time zone DEFAULT date_trunc('sec'::text, now()) NOT NULL,
    count bigint NOT NULL,
    priority integer NOT NULL,
    status pipelines.pgqueuer_status NOT NULL,
    entrypoint text NOT NULL
);


--
-- Name: pgqueuer_statistics_id_seq; Type: SEQUENCE; Schema: pipelines; Owner: -
--

CREATE SEQUENCE pipelines.pgqueuer_statistics_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: pgqueuer_statistics_id_seq; Type: SEQUENCE OWNED BY; Schema: pipelines; Owner: -
--

ALTER SEQUENCE pipelines.pgqueuer_statistics_id_seq OWNED BY pipelines.pgqueuer_statistics.id;


--
-- Name: pipelines; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.pipelines (
    uid bigint NOT NULL,
    id text DEFAULT gen_random_uuid() NOT NULL,
    creator_uid bigint NOT NULL,
    creator_name text NOT NULL,
    session_store text NOT NULL,
    session_store_uid bigint NOT NULL,
    memory_store text NOT NULL,
    memory_store_uid bigint NOT NULL,
    display_name text NOT NULL,
    policy jsonb NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    next_run_time timestamp with time zone,
    feed_cursor text DEFAULT ''::text NOT NULL,
    feed_filter text DEFAULT ''::text NOT NULL,
    next_watch_time timestamp with time zone DEFAULT now() NOT NULL,
    deleted boolean DEFAULT false NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: pipelines_uid_seq; Type: SEQUENCE; Schema: pipelines; Owner: -
--

ALTER TABLE pipelines.pipelines ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME pipelines.pipelines_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: run_actors; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.run_actors (
    run_id bigint NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    state text DEFAULT 'PENDING'::text NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    round integer DEFAULT 1 NOT NULL,
    more_remain boolean DEFAULT true NOT NULL,
    sessions_read integer DEFAULT 0 NOT NULL,
    items_read integer DEFAULT 0 NOT NULL,
    items_unreadable integer DEFAULT 0 NOT NULL,
    entries_added integer DEFAULT 0 NOT NULL,
    entries_updated integer DEFAULT 0 NOT NULL,
    entries_deleted integer DEFAULT 0 NOT NULL,
    facts_rejected integer DEFAULT 0 NOT NULL,
    model_calls integer DEFAULT 0 NOT NULL,
    input_tokens bigint DEFAULT 0 NOT NULL,
    output_tokens bigint DEFAULT 0 NOT NULL,
    CONSTRAINT actor_state CHECK ((state = ANY (ARRAY['PENDING'::text, 'SUCCEEDED'::text, 'FAILED'::text, 'SKIPPED'::text, 'DEFERRED'::text, 'CONFLICT'::text])))
);


--
-- Name: runs; Type: TABLE; Schema: pipelines; Owner: -
--

CREATE TABLE pipelines.runs (
    id bigint NOT NULL,
    pipeline_uid bigint NOT NULL,
    policy jsonb NOT NULL,
    trigger text NOT NULL,
    actor_ids text[] NOT NULL,
    from_start boolean NOT NULL,
    dry_run boolean NOT NULL,
    trace jsonb NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    phase text DEFAULT 'DISTIL'::text NOT NULL,
    round integer DEFAULT 1 NOT NULL,
    planned boolean DEFAULT false NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    notices text[] DEFAULT '{}'::text[] NOT NULL,
    actors_total integer DEFAULT 0 NOT NULL,
    actors_succeeded integer DEFAULT 0 NOT NULL,
    actors_failed integer DEFAULT 0 NOT NULL,
    actors_skipped integer DEFAULT 0 NOT NULL,
    sessions_read integer DEFAULT 0 NOT NULL,
    items_read integer DEFAULT 0 NOT NULL,
    items_unreadable integer DEFAULT 0 NOT NULL,
    entries_added integer DEFAULT 0 NOT NULL,
    entries_updated integer DEFAULT 0 NOT NULL,
    entries_deleted integer DEFAULT 0 NOT NULL,
    facts_rejected integer DEFAULT 0 NOT NULL,
    model_calls integer DEFAULT 0 NOT NULL,
    input_tokens bigint DEFAULT 0 NOT NULL,
    output_tokens bigint DEFAULT 0 NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    end_time timestamp with time zone,
    CONSTRAINT ended_runs_have_an_end CHECK (((state = 'RUNNING'::text) = (end_time IS NULL))),
    CONSTRAINT run_phase CHECK ((phase = ANY (ARRAY['DISTIL'::text, 'APPLY'::text, 'REVERT'::text]))),
    CONSTRAINT run_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'SUCCEEDED'::text, 'FAILED'::text, 'CANCELLED'::text])))
);


--
-- Name: runs_id_seq; Type: SEQUENCE; Schema: pipelines; Owner: -
--

ALTER TABLE pipelines.runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME pipelines.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: append_receipts; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.append_receipts (
    session_uid bigint NOT NULL,
    revision bigint NOT NULL,
    first_seq bigint NOT NULL,
    create_time timestamp with time zone NOT NULL,
    stored_count integer NOT NULL,
    request_id text NOT NULL COLLATE pg_catalog."C",
    kept integer[]
);


--
-- Name: cleared_items; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.cleared_items (
    session_uid bigint NOT NULL,
    "position" bigint NOT NULL,
    hash bigint NOT NULL,
    create_time timestamp with time zone NOT NULL
);


--
-- Name: items; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.items (
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    "position" bigint NOT NULL,
    create_time timestamp with time zone NOT NULL,
    event_time timestamp with time zone,
    dedupe_key text COLLATE pg_catalog."C",
    data text NOT NULL
);


--
-- Name: migrations; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.migrations (
    version integer NOT NULL,
    apply_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: pop_receipts; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.pop_receipts (
    session_uid bigint NOT NULL,
    pop_time timestamp with time zone DEFAULT now() NOT NULL,
    request_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint,
    create_time timestamp with time zone,
    event_time timestamp with time zone,
    dedupe_key text,
    data text
);


--
-- Name: sessions; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.sessions (
    uid bigint NOT NULL,
    store_uid bigint NOT NULL,
    revision bigint DEFAULT 1 NOT NULL,
    item_count bigint DEFAULT 0 NOT NULL,
    last_seq bigint DEFAULT 0 NOT NULL,
    copied_seq bigint DEFAULT 0 NOT NULL,
    change_xid xid8 DEFAULT '0'::xid8 NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL,
    last_activity_time timestamp with time zone DEFAULT now() NOT NULL,
    session_id text NOT NULL COLLATE pg_catalog."C",
    actor_id text NOT NULL COLLATE pg_catalog."C",
    root_session_id text NOT NULL,
    parent_session_id text COLLATE pg_catalog."C",
    forked_from_session_id text,
    metadata jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.05');


--
-- Name: sessions_uid_seq; Type: SEQUENCE; Schema: sessions; Owner: -
--

ALTER TABLE sessions.sessions ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sessions.sessions_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: stores; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.stores (
    uid bigint NOT NULL,
    store_id text NOT NULL COLLATE pg_catalog."C",
    display_name text NOT NULL,
    description text NOT NULL,
    metadata jsonb NOT NULL,
    creator_uid bigint NOT NULL,
    creator_name text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: stores_uid_seq; Type: SEQUENCE; Schema: sessions; Owner: -
--

ALTER TABLE sessions.stores ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sessions.stores_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pgqueuer id; Type: DEFAULT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer ALTER COLUMN id SET DEFAULT nextval('pipelines.pgqueuer_id_seq'::regclass);


--
-- Name: pgqueuer_schedules id; Type: DEFAULT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer_schedules ALTER COLUMN id SET DEFAULT nextval('pipelines.pgqueuer_schedules_id_seq'::regclass);


--
-- Name: pgqueuer_statistics id; Type: DEFAULT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer_statistics ALTER COLUMN id SET DEFAULT nextval('pipelines.pgqueuer_statistics_id_seq'::regclass);


--
-- Data for Name: grants; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.grants (store_schema, store_uid, principal_name, principal_type, permission) FROM stdin;
sessions	1	reader	1	1
memory	1	reader	1	1
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.migrations (version, apply_time) FROM stdin;
1	2026-12-26 05:02:15.139192+00
\.


--
-- Data for Name: principals; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.principals (uid, name, type, admin, create_time) FROM stdin;
1	admin	1	t	2026-12-26 05:02:15.139192+00
2	reader	1	f	2026-12-26 05:02:15.861218+00
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.tokens (uid, principal_uid, token_id, sha256, create_time, expire_time, parent_sha256) FROM stdin;
1	1	configured	\\xd61315b2cfdab31a31b4ee428349822c3415cb9f216c62c1a032cb52c7f8711e	2026-12-26 05:02:15.157336+00	\N	\N
2	2	da85c9ac93856b14	\\x89e021d66f825afa59996153202e1caa16d30d167cf27be51adbb947ead2a90b	2026-12-26 05:02:15.864222+00	\N	\N
\.


--
-- Data for Name: actors; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.actors (uid, store_uid, actor_id, version, erase_time) FROM stdin;
2	1	erased	2	2026-12-26 05:02:24.191305+00
1	1	ana	4	\N
\.


--
-- Data for Name: changes; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.changes (uid, store_uid, actor_uid, source_type, run, reverts, reverted, entries_added, entries_updated, entries_deleted, entry_ids, paths, edits, content_bytes, create_time) FROM stdin;
1	1	1	1		\N	f	1	0	0	{293af783-c09e-44e5-a89b-a4223e05bc46}	{/pets.md}	[{"after": {"etag": "07784823971c89e2", "path": "/pets.md", "pinned": true, "content": "Keeps bees", "sources": {}, "actor_id": "ana", "entry_id": "293af783-c09e-44e5-a89b-a4223e05bc46", "session_id": "", "create_time": "2026-12-26T05:02:15.968811Z", "description": "Animals", "source_type": 1, "update_time": "2026-12-26T05:02:15.968811Z"}, "before": null}]	10	2026-12-26 05:02:15.968811+00
3	1	1	2	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/1	\N	f	2	0	0	{4461ac3b-285e-4db6-a5dd-0c14387a67cb,4a5f1b1b-96df-45b9-9c72-4c17600ae327}	{/health.md,/profile.md}	[{"after": {"etag": "8ff4bd8e5039c302", "path": "/health.md", "pinned": false, "content": "I am allergic to peanuts.", "sources": {"I am allergic to peanuts.": [{"quote": "I am allergic to peanuts.", "item_id": "1-2", "session": "session-stores/chats/sessions/first", "event_time": "2026-12-26T05:02:15.925347Z", "fingerprint": "+va48o9lh0sHfSN6KTvtcA=="}]}, "actor_id": "ana", "entry_id": "4461ac3b-285e-4db6-a5dd-0c14387a67cb", "session_id": "", "create_time": "2026-12-26T05:02:23.922400Z", "description": "Health and fitness", "source_type": 2, "update_time": "2026-12-26T05:02:23.922400Z"}, "before": null}, {"after": {"etag": "d47900d5f2de1be6", "path": "/profile.md", "pinned": false, "content": "I live in Lisbon.", "sources": {"I live in Lisbon.": [{"quote": "I live in Lisbon.", "item_id": "1-4", "session": "session-stores/chats/sessions/first", "event_time": "2026-12-26T05:02:15.925347Z", "fingerprint": "axCbiJUPB/iXb6xbBveHNg=="}]}, "actor_id": "ana", "entry_id": "4a5f1b1b-96df-45b9-9c72-4c17600ae327", "session_id": "", "create_time": "2026-12-26T05:02:23.922400Z", "description": "Who the user is", "source_type": 2, "update_time": "2026-12-26T05:02:23.922400Z"}, "before": null}]	42	2026-12-26 05:02:23.9224+00
4	1	1	1		\N	f	0	0	1	{4a5f1b1b-96df-45b9-9c72-4c17600ae327}	{/profile.md}	[{"after": null, "before": {"etag": "d47900d5f2de1be6", "path": "/profile.md", "pinned": false, "content": "I live in Lisbon.", "sources": {"I live in Lisbon.": [{"quote": "I live in Lisbon.", "item_id": "1-4", "session": "session-stores/chats/sessions/first", "event_time": "2026-12-26T05:02:15.925347Z", "fingerprint": "axCbiJUPB/iXb6xbBveHNg=="}]}, "actor_id": "ana", "entry_id": "4a5f1b1b-96df-45b9-9c72-4c17600ae327", "session_id": "", "create_time": "2026-12-26T05:02:23.922400Z", "description": "Who the user is", "source_type": 2, "update_time": "2026-12-26T05:02:23.922400Z"}}]	17	2026-12-26 05:02:24.183187+00
\.


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.checkpoints (actor_uid, pipeline_uid, session_uid, seq, run, run_seq) FROM stdin;
2	1	4	1	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/1	1
1	1	1	6	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/1	6
\.


--
-- Data for Name: closed_runs; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.closed_runs (run, pipeline_uid) FROM stdin;
\.


--
-- Data for Name: embedding_models; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.embedding_models (uid, name, backfilled, use_time) FROM stdin;
1	onnx 759c3cd2b7fe7e93 mean 384	t	2026-12-26 05:02:15.667676+00
\.


--
-- Data for Name: embedding_queue; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.embedding_queue (uid, model_uid, entry_uid, due_time) FROM stdin;
\.


--
-- Data for Name: embeddings; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.embeddings (entry_uid, model_uid, digest, embedding) FROM stdin;
1	1	\\x4e3f9ae4642298509e45bc5b14524883	[-0.03857422,0.05343628,0.09106445,0.02494812,0.0039749146,0.040893555,0.12536621,-0.10614014,0.0049972534,0.0713501,0.035614014,-0.014320374,-0.02532959,0.032714844,0.00023627281,0.109558105,0.05569458,-0.027893066,-0.076538086,-0.061187744,-0.020965576,-0.0034618378,0.06738281,0.0023517609,-0.058258057,0.012306213,-0.08544922,-0.03161621,-0.016494751,-0.08465576,-0.0052757263,0.058166504,-0.026763916,-0.02230835,-0.042907715,-0.012496948,0.012397766,-0.050933838,0.13171387,0.0073013306,-0.097717285,-0.08477783,-0.012229919,-0.00667572,-0.075927734,0.06585693,0.043151855,0.046142578,0.088134766,-0.093322754,0.029510498,0.032043457,0.023101807,0.007205963,0.036346436,-0.062194824,0.062683105,0.041809082,-0.01663208,-0.041137695,0.11175537,0.042938232,-0.006134033,0.012451172,-0.0010194778,-0.10211182,-0.09039307,0.051483154,0.07501221,0.03161621,0.012832642,0.00091838837,-0.07659912,0.02229309,0.02218628,0.10064697,0.03933716,-0.08166504,0.05908203,0.010894775,-0.11114502,-0.1274414,0.0008659363,0.09552002,0.02897644,-0.047088623,0.066345215,-0.054229736,-0.05078125,0.044433594,-0.011016846,-0.094055176,0.08111572,-0.039276123,-0.056488037,-0.015487671,-0.065979004,-0.034454346,-0.0045318604,0.13415527,-0.041900635,0.024246216,-0.0010795593,0.016601562,0.0069236755,-0.10644531,-0.03302002,0.015151978,0.04763794,0.06561279,-0.0041618347,0.054595947,0.022277832,0.14526367,-0.07696533,-0.0012979507,-0.009780884,0.0061569214,0.05734253,0.03225708,0.08929443,0.013175964,-0.024887085,0.04095459,0.031402588,-0.028671265,-0.057403564,-0,0.018310547,-0.022994995,0.03894043,0.037628174,0.019622803,0.059020996,-0.09613037,0.019821167,-0.029067993,-0.035827637,-0.08886719,0.011619568,0.0078048706,0.025283813,0.023452759,-0.0138549805,-0.012619019,-0.033203125,0.064331055,-0.022445679,-0.064208984,-0.009735107,-0.031921387,-0.0022068024,0.029251099,0.021240234,0.046813965,0.014434814,-0.024093628,0.031082153,0.08807373,-0.049957275,0.00831604,0.06512451,0.049194336,0.0024051666,-0.012496948,-0.05041504,-0.016967773,-0.07128906,-0.01322937,0.03451538,0.035583496,0.08099365,0.08123779,0.026046753,-0.08392334,0.043304443,-0.021987915,-0.006126404,0.078186035,0.05102539,-0.014167786,0.027572632,0.036499023,-0.0053749084,0.06088257,-0.06524658,-0.11920166,-0.029205322,0.019851685,0.02180481,-0.03842163,0.003370285,0.09313965,-0.0029678345,0.009353638,-0.0045547485,-0.060180664,-0.017608643,-0.05026245,-0.057250977,0.05569458,-0.01940918,-0.14086914,-0.0041160583,0.046020508,-0.017501831,0.0017251968,-0.022140503,0.05368042,-0.052093506,-0.00970459,-0.037078857,0.018661499,-0.03604126,-0.0019006729,-0.11151123,0.040222168,-0.0043411255,0.01058197,-0.05996704,0.031555176,-0.0015621185,-0.09710693,0,-0.06048584,-0.009933472,0.042633057,0.004005432,0.006462097,0.006099701,-0.013336182,-0.03616333,-0.045959473,0.010894775,-0.05621338,-0.014457703,0.06427002,0.055236816,0.0010299683,-0.00843811,0.06341553,-0.016662598,-0.012680054,0.008872986,-0.09295654,0.08935547,0.017837524,0.0004081726,-0.08691406,0.036468506,-0.123413086,0.034088135,-0.011306763,-0.054840088,0.0072669983,-0.08905029,-0.06329346,-0.078186035,0.024597168,-0.036193848,0.0031223297,0.036102295,-0.0032482147,0.013977051,-0.0088272095,-0.03149414,-0.029373169,-0.040771484,0.06112671,0.07476807,-0.010803223,0.08483887,-0.049041748,0.035705566,-0.016586304,0.0067863464,-0.007949829,-0.013519287,-0.015792847,-0.02255249,-0.026901245,0.0076522827,0.04434204,-0.01928711,0.029586792,0.018051147,0.043304443,0.14782715,-0.05847168,0.026397705,-0.036071777,0.043273926,-0.015312195,-0.042053223,0.08111572,0.018035889,-0.030181885,-0.0016088486,-0.099121094,0.08282471,-0.076171875,-0.058166504,-0.0043792725,0.08666992,-0.15136719,0.02041626,-0.024398804,0.082214355,0.04537964,-0.0013971329,-0.018814087,0.02381897,0.004547119,0.036468506,-0.048309326,0.030715942,0.0151901245,0.0016441345,-0.008605957,-0,0.007221222,-0.044891357,0.053131104,-0.042785645,0.10253906,0.033203125,0.049957275,-0.007446289,0.035491943,0.044555664,0.01234436,0.032226562,-0.0039253235,0.022506714,0.07244873,-0.04486084,0.09240723,-0.0181427,-0.03363037,-0.0041046143,-0.036865234,0.06317139,-0.008842468,0.024368286,-0.0030670166,-0.026611328,0.0758667,-0.012870789,-0.01763916,0.09118652,0.034851074,0.03894043,0.049316406,0.012367249,-0.12414551,-0.02230835,0.0021476746,-0.012023926,0.016555786,0.015975952,-0.0018053055,0.05630493,-0.008552551,0.013893127,-0.016220093,-0.025238037,0.0803833,0.025848389,-0.03668213,0.061401367,-0.05630493,0.032318115,-0.0068206787,0.0020980835,-0.02784729,-0.042297363,-0.008712769,-0.010719299,0.038604736,0.06890869,0.02558899,-0.054382324,0.040802002,-0.012359619]
1	1	\\xd2f46d6482530b7de74c9cc3d6a8783c	[-0.0071983337,0.013336182,0.037719727,0.10131836,-0.054351807,-0.020965576,0.050811768,-0.054504395,0.0670166,0.060028076,0.016998291,-0.06939697,-0.024856567,0.043121338,-0.011764526,0.032165527,-0.046813965,-0.020401001,-0.04208374,-0.022033691,-0.08325195,0.016296387,-0.0060577393,0.02684021,-0.09210205,0.04446411,-0.088256836,-0.015792847,-0.027420044,-0.049194336,-0.031173706,-0.01878357,0.055389404,0.025253296,-0.047546387,0.016220093,0.04006958,-0.025177002,0.1060791,0.03817749,0.015716553,-0.08886719,0.017288208,-0.040252686,-0.022659302,0.00072288513,-0.070251465,-0.018630981,0.0579834,-0.009086609,-0.01802063,-0.024337769,-0.11126709,0.03491211,-0.031555176,-0.06439209,-0.060516357,-0.055023193,0.030303955,-0.062316895,0.09185791,0.0024204254,0.035827637,0.06964111,0.010398865,0.018722534,-0.039978027,0.058013916,0.012763977,-0.03857422,0.038970947,-0.016571045,0.048339844,-0.03829956,-0.028121948,-0.02168274,-0.00623703,-0.005756378,0.08203125,-0.0770874,-0.019592285,-0.08807373,-0.032806396,0.003709793,0.13989258,0.015655518,0.020462036,-0.008773804,-0.11437988,-0.00868988,-0.054656982,-0.08123779,0.05255127,-0.0068092346,-0.01574707,-0.0021705627,0.024353027,-0.08496094,0.023391724,0.19812012,-0.0013723373,-0.019607544,0.003616333,-0.016799927,0.06921387,-0.004547119,-0.11199951,0.024368286,0.02619934,0.048461914,-0.06921387,0.0513916,-0.03994751,0.119384766,0.02230835,0.009803772,-0.019851685,-0.040771484,0.01234436,-0.026657104,0.016525269,0.039154053,0.021881104,-0.055877686,0.046966553,-0.06210327,-0.04336548,-0,0.062805176,-0.13574219,-0.012275696,-0.046295166,0.0024032593,0.022445679,-0.01725769,0.002248764,-0.002313614,0.033416748,-0.08227539,0.022155762,0.002412796,0.009933472,0.13977051,-0.060821533,0.022964478,-0.0072631836,0.042663574,-0.015853882,-0.0692749,0.08117676,0.038360596,0.0491333,0.027801514,-0.04562378,-0.05621338,-0.08679199,-0.03475952,0.022109985,0.058746338,-0.070739746,-0.00041151047,0.01965332,-0.076538086,-0.053497314,0.014961243,-0.103759766,-0.010940552,-0.0060806274,0.09869385,-0.0395813,0.04876709,-0.017654419,0.0054092407,0.05343628,-0.0129470825,0.025314331,-0.06225586,0.039154053,-0.0018615723,0.023406982,-0.026641846,-0.03918457,0.031677246,0.0473938,0.00039553642,-0.009811401,-0.09802246,0.014976501,0.04498291,0.0869751,0.009437561,-0.06713867,0.13916016,-0.07373047,-0.020812988,0.04473877,-0.013473511,0.0032444,-0.017791748,0.002445221,0.02960205,-0.12683105,-0.035461426,-0.0070343018,0.08898926,-0.027496338,-0.0690918,-0.008033752,0.010231018,0.04486084,-0.017059326,0.046203613,-0.03552246,0.06561279,0.0059547424,-0.06567383,0.061431885,0.00015592575,-0.059265137,-0.010040283,0.009521484,-0.074523926,0.041290283,0,-0.030426025,0.025558472,-0.017959595,0.07952881,-0.028717041,0.00806427,-0.0030460358,0.036224365,0.012184143,0.05999756,-0.113220215,0.010986328,0.07977295,-0.012336731,0.02029419,-0.05230713,0.025482178,-0.016159058,0.11425781,-0.0869751,-0.0960083,-0.004173279,0.024902344,-0.0063438416,0.023208618,0.09112549,-0.04623413,-0.03491211,-0.017822266,-0.07281494,0.015930176,0.0061035156,0.0062789917,-0.0074691772,0.06274414,0.05670166,0.010185242,0.00217247,-0.022125244,-0.032287598,0.11315918,-0.00085926056,-0.0546875,0.063964844,-0.03250122,0.06262207,0.020721436,0.018112183,-0.019378662,0.028518677,-0.016616821,0.016540527,-0.020523071,-0.103149414,0.022369385,-0.03781128,-0.017471313,-0.02809143,0.105285645,-0.008293152,0.024597168,0.07397461,-0.02279663,0.07354736,-0.12463379,-0.009880066,-0.062408447,-0.028915405,0.03274536,-0.056915283,0.09454346,0.0703125,-0.028182983,-0.051513672,-0.018173218,0.07373047,-0.034973145,-0.011955261,0.09680176,-0.00096321106,0.0046920776,-0.029174805,0.017456055,0.08673096,-0.03643799,-0.0052833557,-0.010971069,0.056030273,0.029953003,0.009941101,-0.0056114197,0.025756836,0.06274414,0.017425537,-0.036010742,-0,0.0027256012,0.008468628,-0.005153656,0.00081062317,0.07232666,0.020202637,-0.012542725,0.0059509277,0.0052986145,0.04699707,0.054260254,-0.02128601,0.009109497,0.058563232,0.04623413,0.00932312,0.009346008,-0.055511475,0.022872925,0.045043945,-0.09411621,0.025024414,-0.029815674,0.009162903,-0.052215576,-0.055267334,-0.010658264,0.019729614,-0.004600525,0.067871094,-0.03967285,0.057128906,-0.008018494,-0.041168213,0.06298828,-0.05770874,0.020523071,-0.079589844,0.044189453,-0.02003479,-0.0031051636,0.10205078,0.033569336,-0.04373169,0.036712646,-0.033721924,0.02671814,-0.033843994,-0.03555298,-0.061676025,-0.14855957,-0.0048599243,0.02885437,0.037384033,-0.068603516,-0.05807495,-0.020858765,-0.038116455,-0.027328491,0.082458496,0.053833008,0.054504395,0.07336426,0.074523926]
3	1	\\x4acb74e7292c8efd8c84902f42dab7fa	[0.00894928,0.0010643005,0.028121948,0.038604736,0.002828598,0.026641846,0.033172607,0.09289551,-0.042114258,0.036010742,-0.032073975,-0.019424438,-0.012039185,-0.08892822,0.052947998,0.018310547,0.086364746,0.04525757,0.00017476082,-0.08312988,0.010345459,0.019546509,0.014930725,-0.07165527,-0.046081543,0.06390381,0.0030155182,-0.062347412,-0.011558533,-0.047790527,-0.036224365,-0.037872314,-0.035491943,-0.0018463135,-0.02104187,-0.025650024,-0.0848999,-0.05569458,0.04196167,0.012023926,0.09637451,0.054534912,0.00573349,-0.10070801,-0.07922363,-0.025375366,-0.012542725,0.047546387,0.03668213,0.01260376,0.011123657,0.027664185,0.023010254,-0.04840088,0.00806427,-0.035125732,-0.04852295,-0.0637207,-0.0054779053,0.011978149,-0.022384644,-0.092163086,-0.02204895,-0.015602112,-0.001086235,-0.039276123,-0.05166626,0.0435791,0.092285156,0.014228821,-0.03555298,-0.013534546,-0.0005927086,0.107299805,0.029464722,-0.01676941,0.049072266,-0.025680542,0.080444336,0.039764404,-0.04058838,-0.050750732,0.051330566,0.009857178,0.0027427673,0.04421997,-0.031341553,0.13696289,-0.023391724,-0.017745972,0.025482178,-0.06341553,0.062927246,0.11828613,-0.005493164,-0.015670776,0.048309326,-0.03729248,-0.04437256,0.033294678,0.00082302094,-0.07098389,0.008476257,-0.0423584,-0.0068473816,-0.0134887695,-0.035491943,-0.056884766,0.00548172,0.008430481,0.048187256,0.04663086,0.0046653748,-0.0057258606,-0.11651611,0.054901123,0.11608887,-0.043029785,0.048980713,-0.010688782,0.08996582,-0.03286743,0.030029297,0.012786865,0.036346436,-0.010787964,-0.0121154785,-0,-0.050750732,0.031280518,0.07788086,-0.011795044,-0.005004883,0.064941406,-0.029434204,-0.058654785,0.05810547,-0.037322998,-0.0073661804,0.001745224,-0.05316162,-0.006504059,-0.08282471,0.027694702,-0.089782715,0.0158844,0.028549194,-0.0112838745,-0.05178833,-0.008987427,-0.06542969,0.074645996,-0.06304932,0.01637268,0.01939392,-0.054504395,0.0065994263,-0.028778076,0.11090088,0.019332886,-0.022857666,0.015258789,-0.027313232,0.037750244,-0.0055656433,0.042816162,-0.07269287,-0.01776123,0.037872314,-0.055603027,-0.02255249,-0.030578613,0.06488037,-0.020248413,-0.012496948,-0.039642334,-0.012641907,-0.008651733,0.062316895,-0.010169983,0.028549194,0.0047683716,0.0027751923,-0.08496094,0.059539795,-0.016906738,-0.008216858,0.085632324,0.007587433,0.00043082237,0.010444641,0.032684326,-0.07574463,0.020431519,-0.049041748,0.01953125,-0.01890564,0.04928589,0.08093262,-0.029830933,0.0748291,0.01737976,-0.080200195,-0.04043579,-0.030776978,0.10876465,-0.06384277,0.03717041,0.12695312,0.041870117,0.029266357,0.04824829,0.0044898987,-0.018173218,-0.117126465,-0.007385254,0.066833496,-0.025512695,0.042419434,0.064819336,-0.059509277,0.014221191,-0.13671875,0,-0.01701355,-0.053619385,0.03604126,0.06262207,0.017089844,-0.05429077,0.10424805,0.13122559,0.058135986,-0.0002937317,0.033843994,-0.020767212,0.064331055,-0.023712158,0.015945435,0.10235596,-0.013839722,0.16552734,-0.053253174,-0.023651123,-0.13781738,0.041778564,0.027954102,0.09069824,0.036102295,0.0039138794,0.02470398,-0.045654297,-0.025726318,-0.027114868,0.042419434,-0.052825928,-0.04269409,-0.055755615,-0.008255005,-0.0758667,-0.005302429,-0.021743774,-0.012199402,-0.03060913,-0.10644531,-0.009422302,0.1105957,0.09185791,0.0256958,-0.012931824,-0.011199951,-0.051696777,-0.13928223,0.09753418,-0.058013916,0.006679535,0.012184143,-0.058502197,0.009849548,0.013832092,0.005027771,-0.007331848,0.046081543,0.021362305,-0.060272217,-0.012062073,-0.03955078,-0.009544373,0.0670166,0.019683838,-0.02986145,-0.037902832,0.046173096,-0.011390686,0.07678223,0.0025997162,-0.055480957,-0.047821045,0.059387207,0.01953125,0.02281189,0.15039062,-0.028015137,-0.03765869,-0.089782715,-0.03503418,0.008514404,0.07745361,-0.07043457,0.04876709,-0.026641846,0.033935547,0.0016212463,0.07696533,-0.072387695,-0.046661377,-0.018356323,0.025527954,0.011909485,-0,0.045135498,-0.060272217,-0.04144287,0.041656494,-0.038330078,0.03970337,-0.033111572,0.0014638901,0.0020942688,-0.008384705,-0.017150879,0.070129395,-0.028060913,0.046295166,0.015640259,-0.06677246,-0.0030288696,0.032592773,-0.026916504,0.06512451,-0.1328125,0.0657959,0.036132812,0.0118255615,0.015594482,-0.0011644363,0.0009937286,0.037353516,0.12286377,-0.034057617,-0.006313324,0.009437561,-0.011955261,-0.05480957,-0.09075928,-0.04727173,0.061553955,-0.03894043,0.020507812,0.011474609,-0.024337769,0.019424438,0.039886475,-0.0038986206,-0.08325195,-0.07727051,-0.05581665,0.040771484,0.005748749,0.021438599,-0.060455322,0.022018433,-0.018203735,-0.057403564,-0.06732178,0.01701355,-0.022155762,-0.022094727,0.0491333,-0.03842163,0.09234619,-0.037017822,-0.023666382,0.06890869]
3	1	\\xcd13a3c895fbe74756a3c274fe0587b5	[0.008674622,0.06567383,-0.02722168,0.10394287,0.002943039,0.047912598,0.044036865,-0.05569458,-0.099609375,-0.019989014,0.0625,-0.026107788,-0.00598526,-0.062164307,0.09088135,-0.06591797,-0.008468628,0.057281494,-0.018463135,-0.025848389,-0.09503174,0.05166626,0.093566895,0.10925293,-0.057250977,0.04058838,-0.024871826,-0.035186768,-0.06573486,-0.016433716,0.0132369995,0.016418457,0.09082031,0.0006041527,-0.04562378,0.023208618,0.104003906,-0.056732178,-0.07635498,0.014572144,-0.087646484,-0.05908203,0.00010180473,0.048217773,0.020370483,0.022872925,-0.016845703,-0.022583008,0.0289917,0.046020508,-0.01083374,-0.01876831,0.032196045,-0.021942139,0.121520996,-0.009269714,-0.07598877,-0.049804688,-0.08532715,0.01675415,0.08441162,0.004333496,-0.0048446655,0.115478516,0.06604004,-0.032073975,-0.048980713,0.070739746,-0.017990112,-0.027816772,0.0017414093,-0.097595215,-0.02947998,0.029083252,0.07635498,0.0803833,-0.066711426,-0.02708435,0.031707764,-0.034210205,-0.0075569153,-0.032409668,0.043670654,0.071777344,0.044891357,0.012260437,0.055725098,0.01525116,-0.021087646,0.0036678314,-0.041229248,0.00082063675,-0.076538086,0.03286743,-0.018508911,0.03656006,-0.09710693,-0.071899414,-0.011497498,0.05340576,0.036590576,0.06781006,0.05038452,0.1227417,-0.05038452,-0.07055664,0.020751953,0.03741455,0.087402344,0.0680542,-0.027923584,-0.003293991,0.060150146,0.05090332,0.044647217,0.047851562,0.02104187,-0.0035381317,-0.022735596,0.038513184,-0.07348633,-0.050079346,0.04699707,-0.052764893,-0.08935547,-0.105285645,-0.02571106,-0,-0.05404663,-0.04071045,0.113708496,0.058776855,-0.02180481,-0.041046143,0.0009675026,-0.11279297,0.030731201,-0.0006227493,-0.019927979,0.014976501,0.013946533,0.03112793,0.064086914,-0.03527832,-0.091308594,0.08001709,-0.01991272,0.08856201,0.030700684,-0.0368042,-0.034973145,0.05206299,0.0065460205,0.030593872,0.046295166,-0.014060974,0.006965637,0.018157959,-0.021102905,0.024597168,-0.09082031,-0.12939453,-0.007247925,-0.07348633,-0.022476196,-0.017562866,-0.0128479,0.004322052,0.02458191,-0.040893555,0.041931152,-0.0016117096,0.027862549,0.05722046,0.074157715,0.019714355,-0.019561768,-0.025878906,-0.08892822,-0.025268555,0.040893555,-0.10424805,0.019958496,0.0042381287,-0.0020103455,0.03289795,-0.08190918,0.04071045,0.06359863,0.077941895,-0.06738281,-0.0670166,-0.070129395,-0.019317627,0.0029830933,-0.07458496,0.0061454773,0.08404541,0.007221222,0.04626465,-0.023666382,-0.0015516281,0.011260986,0.012252808,-0.05545044,-0.03744507,-0.09057617,0.0335083,0.035308838,0.062286377,-0.0077781677,0.05984497,0.07006836,0.015174866,-0.051940918,-0.043823242,0.03250122,0.03152466,-0.0848999,-0.00027871132,0.05618286,0.08294678,-0.01637268,0,-0.005634308,0.02571106,0.022994995,-0.010238647,0.10986328,-0.010887146,0.029418945,0.0016078949,0.03289795,0.10784912,0.026062012,-0.07104492,0.025177002,-0.0031700134,0.008903503,0.05859375,0.036132812,0.022949219,-0.04324341,0.045196533,0.044281006,0.024215698,-0.022262573,-0.08129883,-0.01689148,0.07501221,-0.042419434,0.08898926,0.009162903,-0.020523071,0.038330078,0.05441284,-0.015365601,-0.018554688,0.0016355515,-0.0054359436,0.01701355,0.020584106,-0.04144287,0.05758667,0.13110352,-0.01499939,-0.024215698,0.051940918,0.00089883804,-0.040618896,0.011253357,-0.0064888,-0.08917236,-0.019577026,0.050079346,-0.06982422,-0.0039024353,-0.010108948,0.06774902,0.008796692,-0.06933594,-0.04949951,-0.059295654,-0.08935547,-0.046722412,0.055236816,-0.072631836,0.07171631,-0.044799805,0.0067100525,0.012710571,0.009536743,-0.038757324,0.024368286,-0.06329346,-0.03955078,0.017578125,0.0049057007,-0.074401855,-0.015014648,-0.04321289,-0.004463196,-0.023956299,-0.020690918,-0.06414795,-0.11437988,-0.013084412,-0.02281189,-0.070617676,0.048339844,-0.020858765,-0.01737976,-0.022613525,-0.018341064,-0.025054932,0.039001465,-0.0736084,0.040222168,-0.003967285,-0,0.036743164,-0.040039062,-0.0013523102,-0.00894928,-0.009750366,0.024963379,0.00078964233,0.03201294,0.066833496,0.10601807,-0.018875122,0.07891846,0.09716797,0.030776978,-0.04046631,-0.040161133,-0.047851562,0.095581055,-0.046813965,-0.003627777,0.0231781,-0.024383545,0.018508911,0.021881104,-0.101501465,-0.08526611,0.009269714,-0.01576233,0.00023448467,-0.002702713,0.030426025,0.029953003,-0.014411926,-0.003921509,-0.085632324,-0.06970215,0.054718018,-0.06628418,-0.052093506,0.0046157837,-0.060516357,0.05456543,0.053649902,0.056915283,0.022781372,-0.091918945,0.032836914,-0.0040664673,0.046173096,-0.05596924,0.008026123,-0.01852417,0.046081543,0.0056419373,-0.061553955,0.07519531,-0.044525146,-0.004447937,-0.0635376,0.011367798,0.057128906,-0.047302246,0.077697754,-0.026367188]
\.


--
-- Data for Name: entries; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.entries (uid, store_uid, actor_uid, version, entry_id, path, session_id, content, description, pinned, source_type, etag, sources, create_time, update_time) FROM stdin;
1	1	1	1	293af783-c09e-44e5-a89b-a4223e05bc46	/pets.md		Keeps bees	Animals	t	1	07784823971c89e2	{}	2026-12-26 05:02:15.968811+00	2026-12-26 05:02:15.968811+00
3	1	1	2	4461ac3b-285e-4db6-a5dd-0c14387a67cb	/health.md		I am allergic to peanuts.	Health and fitness	f	2	8ff4bd8e5039c302	{"I am allergic to peanuts.": [{"quote": "I am allergic to peanuts.", "item_id": "1-2", "session": "session-stores/chats/sessions/first", "event_time": "2026-12-26T05:02:15.925347Z", "fingerprint": "+va48o9lh0sHfSN6KTvtcA=="}]}	2026-12-26 05:02:23.9224+00	2026-12-26 05:02:23.9224+00
\.


--
-- Data for Name: erased_messages; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.erased_messages (actor_uid, fingerprint) FROM stdin;
2	\\x3331a070725166dd171d0583028d4523
\.


--
-- Data for Name: forgotten_sources; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.forgotten_sources (actor_uid, fingerprint, change_uid) FROM stdin;
1	\\x6b109b88950f07f8976fac5b06f78736	4
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.migrations (version, apply_time) FROM stdin;
1	2026-12-26 05:02:15.187286+00
2	2026-12-26 05:02:15.187286+00
\.


--
-- Data for Name: progress; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.progress (actor_uid, run, pipeline_uid, windows, entries_added, entries_updated, entries_deleted, tally) FROM stdin;
2	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/1	1	1	1	0	0	\\x100222140801100018002000480150005800600068007000
1	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/1	1	1	2	0	0	\\x100222140801100018002000480450015800600068007000
\.


--
-- Data for Name: proposals; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.proposals (actor_uid, run, pipeline_uid, request, preview) FROM stdin;
1	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/2	1	\\x0a570a136d656d6f72792d73746f7265732f6e6f74657310011801223c6d656d6f72792d706970656c696e65732f61376164343964662d366463392d343637612d616634382d3663343531393530323561622f72756e732f321203616e6118012af1010aee010a770a406d656d6f72792d73746f7265732f6e6f7465732f656e74726965732f33373434363832332d376633362d343832662d616463332d3465653964303261643838621203616e611a082f776f726b2e6d642a124920776f726b2061732061206e757273652e3210576f726b20616e64207374756469657312730a124920776f726b2061732061206e757273652e125d0a2373657373696f6e2d73746f7265732f63686174732f73657373696f6e732f66697273741203312d371a124920776f726b2061732061206e757273652e220b08e094bdd9061080dcdf612a1007fae025a28e6a9caff21d184379078232060801100618073a10f23d9d52bfc45c6cf73c8a5e80b9b04e48015218100222140801100018002000480150005800600068007000	[{"run": "memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/2", "uid": null, "edits": [{"after": {"etag": "8f3b3640c2a40da6", "path": "/work.md", "pinned": false, "content": "I work as a nurse.", "sources": {"I work as a nurse.": [{"quote": "I work as a nurse.", "item_id": "1-7", "session": "session-stores/chats/sessions/first", "event_time": "2026-12-26T05:02:24.204992Z", "fingerprint": "B/rgJaKOapyv8h0YQ3kHgg=="}]}, "actor_id": "ana", "entry_id": "37446823-7f36-482f-adc3-4ee9d02ad88b", "session_id": "", "create_time": "2026-12-26T05:02:24.265011Z", "description": "Work and studies", "source_type": 2, "update_time": "2026-12-26T05:02:24.265011Z"}, "before": null}], "paths": ["/work.md"], "reverts": null, "actor_id": "ana", "reverted": false, "create_time": "2026-12-26T05:02:24.265011Z", "source_type": 2, "entries_added": 1, "entries_deleted": 0, "entries_updated": 0}]
\.


--
-- Data for Name: seen_messages; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.seen_messages (actor_uid, pipeline_uid, fingerprint, run) FROM stdin;
1	1	\\x64f9f16bc48c84ae84cda75a4d55a0ac	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/1
1	1	\\x31158b0ea5282925ebb8d7c609bd2938	memory-pipelines/a7ad49df-6dc9-467a-af48-6c45195025ab/runs/1
\.


--
-- Data for Name: stores; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.stores (uid, store_id, display_name, description, metadata, creator_uid, creator_name, create_time, update_time) FROM stdin;
1	notes	Notes		{}	1	admin	2026-12-26 05:02:15.857293+00	2026-12-26 05:02:15.857293+00
\.


--
-- Data for Name: allowance; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.allowance (only_row, leases) FROM stdin;
t	{}
\.


--
-- Data for Name: backlog; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.backlog (pipeline_uid, actor_id, session_uid, last_seq, copied_seq, read_seq, last_activity_time, unread_since) FROM stdin;
1	erased	4	1	0	1	2026-12-26 05:02:15.962716+00	2026-12-26 05:02:15.962716+00
1	ana	1	7	0	6	2026-12-26 05:02:24.204992+00	2026-12-26 05:02:24.204992+00
\.


--
-- Data for Name: backoffs; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.backoffs (pipeline_uid, actor_id, delay, retry_time) FROM stdin;
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.migrations (version, apply_time) FROM stdin;
1	2026-12-26 05:02:15.669026+00
2	2026-12-26 05:02:15.669026+00
\.


--
-- Data for Name: pgqueuer; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.pgqueuer (id, priority, queue_manager_id, created, updated, heartbeat, execute_after, status, entrypoint, dedupe_key, payload, headers, attempts, slot) FROM stdin;
\.


--
-- Data for Name: pgqueuer_log; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.pgqueuer_log (id, created, job_id, status, priority, entrypoint, traceback, aggregated) FROM stdin;
1	2026-12-26 05:02:16.000767+00	1	queued	0	steer	\N	f
2	2026-12-26 05:02:16.006009+00	1	picked	0	steer	\N	f
3	2026-12-26 05:02:17.182162+00	2	queued	0	local_actor	\N	f
4	2026-12-26 05:02:17.182162+00	3	queued	0	local_actor	\N	f
5	2026-12-26 05:02:17.187+00	2	picked	0	local_actor	\N	f
6	2026-12-26 05:02:17.187+00	3	picked	0	local_actor	\N	f
7	2026-12-26 05:02:24.036527+00	2	successful	0	local_actor	\N	f
8	2026-12-26 05:02:24.036527+00	3	successful	0	local_actor	\N	f
9	2026-12-26 05:02:24.213728+00	4	queued	0	steer	\N	f
10	2026-12-26 05:02:24.216731+00	4	picked	0	steer	\N	f
11	2026-12-26 05:02:24.230897+00	5	queued	0	local_actor	\N	f
12	2026-12-26 05:02:24.232722+00	5	picked	0	local_actor	\N	f
13	2026-12-26 05:02:24.328374+00	5	successful	0	local_actor	\N	f
14	2026-12-26 05:02:24.430215+00	1	successful	0	steer	\N	f
15	2026-12-26 05:02:24.430215+00	4	successful	0	steer	\N	f
16	2026-12-26 05:02:24.642416+00	6	queued	0	watch	\N	f
17	2026-12-26 05:02:24.64463+00	6	picked	0	watch	\N	f
18	2026-12-26 05:02:24.745214+00	6	successful	0	watch	\N	f
\.


--
-- Data for Name: pgqueuer_schedules; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.pgqueuer_schedules (id, expression, entrypoint, heartbeat, created, updated, next_run, last_run, status) FROM stdin;
\.


--
-- Data for Name: pgqueuer_statistics; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.pgqueuer_statistics (id, created, count, priority, status, entrypoint) FROM stdin;
\.


--
-- Data for Name: pipelines; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.pipelines (uid, id, creator_uid, creator_name, session_store, session_store_uid, memory_store, memory_store_uid, display_name, policy, version, next_run_time, feed_cursor, feed_filter, next_watch_time, deleted, create_time, update_time) FROM stdin;
1	a7ad49df-6dc9-467a-af48-6c45195025ab	1	admin	session-stores/chats	1	memory-stores/notes	1	chats to notes	{"trigger": "MANUAL_ONLY", "max_tokens_per_run": "1000"}	1	\N	7723473620918002261:820		2026-12-26 05:03:24.639762+00	f	2026-12-26 05:02:15.984981+00	2026-12-26 05:02:15.984981+00
\.


--
-- Data for Name: run_actors; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.run_actors (run_id, actor_id, state, error, round, more_remain, sessions_read, items_read, items_unreadable, entries_added, entries_updated, entries_deleted, facts_rejected, model_calls, input_tokens, output_tokens) FROM stdin;
1	erased	SUCCEEDED		1	f	1	1	0	1	0	0	0	0	0	0
1	ana	SUCCEEDED		1	f	1	4	1	2	0	0	0	0	0	0
2	ana	SUCCEEDED		1	f	1	1	0	1	0	0	0	0	0	0
\.


--
-- Data for Name: runs; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.runs (id, pipeline_uid, policy, trigger, actor_ids, from_start, dry_run, trace, state, phase, round, planned, error, notices, actors_total, actors_succeeded, actors_failed, actors_skipped, sessions_read, items_read, items_unreadable, entries_added, entries_updated, entries_deleted, facts_rejected, model_calls, input_tokens, output_tokens, create_time, end_time) FROM stdin;
1	1	{"model": "builtin", "trigger": "MANUAL_ONLY", "max_tokens_per_run": "1000"}	MANUAL_ONLY	{}	f	f	{}	SUCCEEDED	DISTIL	1	t		{}	2	2	0	0	2	5	1	3	0	0	0	0	0	0	2026-12-26 05:02:15.990039+00	2026-12-26 05:02:24.140252+00
2	1	{"model": "builtin", "trigger": "MANUAL_ONLY", "max_tokens_per_run": "1000"}	MANUAL_ONLY	{}	f	t	{}	SUCCEEDED	DISTIL	1	t		{}	1	1	0	0	1	1	0	1	0	0	0	0	0	0	2026-12-26 05:02:24.209631+00	2026-12-26 05:02:24.284688+00
\.


--
-- Data for Name: append_receipts; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.append_receipts (session_uid, revision, first_seq, create_time, stored_count, request_id, kept) FROM stdin;
1	6	6	2026-12-26 05:02:15.936239+00	1	r	\N
\.


--
-- Data for Name: cleared_items; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.cleared_items (session_uid, "position", hash, create_time) FROM stdin;
1	0	7715468206590844490	2026-12-26 05:02:15.904312+00
\.


--
-- Data for Name: items; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.items (session_uid, seq, "position", create_time, event_time, dedupe_key, data) FROM stdin;
1	2	0	2026-12-26 05:02:15.925347+00	\N	\N	{"role": "user", "content": "I am allergic to peanuts."}
1	3	1	2026-12-26 05:02:15.925347+00	\N	\N	{"role": "assistant", "content": "Noted."}
1	4	2	2026-12-26 05:02:15.925347+00	\N	\N	{"role": "user", "content": "I live in Lisbon."}
1	5	3	2026-12-26 05:02:15.931815+00	2024-03-10 12:00:00+00	odd	{"z":1.0,"a":["\\u0000\\ud83d",123456789012345678901234567890]}
3	1	0	2026-12-26 05:02:15.925347+00	\N	\N	{"role": "user", "content": "I am allergic to peanuts."}
3	2	1	2026-12-26 05:02:15.925347+00	\N	\N	{"role": "assistant", "content": "Noted."}
3	3	2	2026-12-26 05:02:15.925347+00	\N	\N	{"role": "user", "content": "I live in Lisbon."}
3	4	3	2026-12-26 05:02:15.931815+00	2024-03-10 12:00:00+00	odd	{"z":1.0,"a":["\\u0000\\ud83d",123456789012345678901234567890]}
4	1	0	2026-12-26 05:02:15.962716+00	\N	\N	{"role": "user", "content": "I always prefer email over phone calls."}
1	7	4	2026-12-26 05:02:24.204992+00	\N	\N	{"role": "user", "content": "I work as a nurse."}
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.migrations (version, apply_time) FROM stdin;
1	2026-12-26 05:02:15.161176+00
\.


--
-- Data for Name: pop_receipts; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.pop_receipts (session_uid, pop_time, request_id, seq, create_time, event_time, dedupe_key, data) FROM stdin;
1	2026-12-26 05:02:15.939558+00	r	6	2026-12-26 05:02:15.936239+00	\N	\N	"popped"
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.sessions (uid, store_uid, revision, item_count, last_seq, copied_seq, change_xid, create_time, update_time, last_activity_time, session_id, actor_id, root_session_id, parent_session_id, forked_from_session_id, metadata) FROM stdin;
2	1	1	0	0	0	0	2026-12-26 05:02:15.945113+00	2026-12-26 05:02:15.945113+00	2026-12-26 05:02:15.945113+00	child	ana	first	first	\N	{}
3	1	1	4	4	4	0	2026-12-26 05:02:15.949683+00	2026-12-26 05:02:15.949683+00	2026-12-26 05:02:15.949683+00	f	ana	f	\N	first	{}
4	1	2	1	1	0	777	2026-12-26 05:02:15.954652+00	2026-12-26 05:02:15.954652+00	2026-12-26 05:02:15.962716+00	gone	erased	gone	\N	\N	{}
1	1	8	5	7	0	803	2026-12-26 05:02:15.882885+00	2026-12-26 05:02:15.882885+00	2026-12-26 05:02:24.204992+00	first	ana	first	\N	\N	{"app": "shop"}
\.


--
-- Data for Name: stores; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.stores (uid, store_id, display_name, description, metadata, creator_uid, creator_name, create_time, update_time) FROM stdin;
1	chats		Chats	{"k": "v"}	1	admin	2026-12-26 05:02:15.851427+00	2026-12-26 05:02:15.851427+00
\.


--
-- Name: principals_uid_seq; Type: SEQUENCE SET; Schema: access; Owner: -
--

SELECT pg_catalog.setval('access.principals_uid_seq', 2, true);


--
-- Name: tokens_uid_seq; Type: SEQUENCE SET; Schema: access; Owner: -
--

SELECT pg_catalog.setval('access.tokens_uid_seq', 2, true);


--
-- Name: actors_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.actors_uid_seq', 6, true);


--
-- Name: changes_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.changes_uid_seq', 4, true);


--
-- Name: embedding_models_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.embedding_models_uid_seq', 1, true);


--
-- Name: embedding_queue_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.embedding_queue_uid_seq', 4, true);


--
-- Name: entries_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.entries_uid_seq', 4, true);


--
-- Name: stores_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.stores_uid_seq', 1, true);


--
-- Name: pgqueuer_id_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.pgqueuer_id_seq', 6, true);


--
-- Name: pgqueuer_log_id_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.pgqueuer_log_id_seq', 18, true);


--
-- Name: pgqueuer_schedules_id_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.pgqueuer_schedules_id_seq', 1, false);


--
-- Name: pgqueuer_statistics_id_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.pgqueuer_statistics_id_seq', 1, false);


--
-- Name: pipelines_uid_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.pipelines_uid_seq', 1, true);


--
-- Name: runs_id_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.runs_id_seq', 2, true);


--
-- Name: sessions_uid_seq; Type: SEQUENCE SET; Schema: sessions; Owner: -
--

SELECT pg_catalog.setval('sessions.sessions_uid_seq', 4, true);


--
-- Name: stores_uid_seq; Type: SEQUENCE SET; Schema: sessions; Owner: -
--

SELECT pg_catalog.setval('sessions.stores_uid_seq', 1, true);


--
-- Name: grants grants_pkey; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (store_schema, store_uid, principal_name, principal_type);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: principals principal_name_is_unique; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.principals
    ADD CONSTRAINT principal_name_is_unique UNIQUE (name);


--
-- Name: principals principals_pkey; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.principals
    ADD CONSTRAINT principals_pkey PRIMARY KEY (uid);


--
-- Name: tokens token_id_is_unique; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.tokens
    ADD CONSTRAINT token_id_is_unique UNIQUE (principal_uid, token_id);


--
-- Name: tokens token_is_unique; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.tokens
    ADD CONSTRAINT token_is_unique UNIQUE (sha256);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (uid);


--
-- Name: actors actor_id_is_unique; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.actors
    ADD CONSTRAINT actor_id_is_unique UNIQUE (store_uid, actor_id);


--
-- Name: actors actors_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.actors
    ADD CONSTRAINT actors_pkey PRIMARY KEY (uid);


--
-- Name: changes changes_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (uid);


--
-- Name: checkpoints checkpoints_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (actor_uid, pipeline_uid, session_uid);


--
-- Name: closed_runs closed_runs_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.closed_runs
    ADD CONSTRAINT closed_runs_pkey PRIMARY KEY (run);


--
-- Name: embedding_models embedding_model_name_is_unique; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.embedding_models
    ADD CONSTRAINT embedding_model_name_is_unique UNIQUE (name);


--
-- Name: embedding_models embedding_models_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.embedding_models
    ADD CONSTRAINT embedding_models_pkey PRIMARY KEY (uid);


--
-- Name: embedding_queue embedding_queue_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.embedding_queue
    ADD CONSTRAINT embedding_queue_pkey PRIMARY KEY (uid);


--
-- Name: embeddings embeddings_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.embeddings
    ADD CONSTRAINT embeddings_pkey PRIMARY KEY (entry_uid, model_uid, digest);


--
-- Name: entries entries_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (uid);


--
-- Name: entries entry_id_is_unique; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.entries
    ADD CONSTRAINT entry_id_is_unique UNIQUE (store_uid, entry_id);


--
-- Name: erased_messages erased_messages_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.erased_messages
    ADD CONSTRAINT erased_messages_pkey PRIMARY KEY (actor_uid, fingerprint);


--
-- Name: forgotten_sources forgotten_sources_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.forgotten_sources
    ADD CONSTRAINT forgotten_sources_pkey PRIMARY KEY (actor_uid, fingerprint, change_uid);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: progress progress_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (run, actor_uid);


--
-- Name: proposals proposals_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.proposals
    ADD CONSTRAINT proposals_pkey PRIMARY KEY (run, actor_uid);


--
-- Name: seen_messages seen_messages_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.seen_messages
    ADD CONSTRAINT seen_messages_pkey PRIMARY KEY (actor_uid, pipeline_uid, fingerprint);


--
-- Name: stores store_id_is_unique; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.stores
    ADD CONSTRAINT store_id_is_unique UNIQUE (store_id);


--
-- Name: stores stores_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.stores
    ADD CONSTRAINT stores_pkey PRIMARY KEY (uid);


--
-- Name: allowance allowance_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.allowance
    ADD CONSTRAINT allowance_pkey PRIMARY KEY (only_row);


--
-- Name: backlog backlog_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.backlog
    ADD CONSTRAINT backlog_pkey PRIMARY KEY (pipeline_uid, actor_id, session_uid);


--
-- Name: backoffs backoffs_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.backoffs
    ADD CONSTRAINT backoffs_pkey PRIMARY KEY (pipeline_uid, actor_id);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: pgqueuer_log pgqueuer_log_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer_log
    ADD CONSTRAINT pgqueuer_log_pkey PRIMARY KEY (id);


--
-- Name: pgqueuer pgqueuer_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer
    ADD CONSTRAINT pgqueuer_pkey PRIMARY KEY (id);


--
-- Name: pgqueuer_schedules pgqueuer_schedules_expression_entrypoint_key; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer_schedules
    ADD CONSTRAINT pgqueuer_schedules_expression_entrypoint_key UNIQUE (expression, entrypoint);


--
-- Name: pgqueuer_schedules pgqueuer_schedules_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer_schedules
    ADD CONSTRAINT pgqueuer_schedules_pkey PRIMARY KEY (id);


--
-- Name: pgqueuer_statistics pgqueuer_statistics_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pgqueuer_statistics
    ADD CONSTRAINT pgqueuer_statistics_pkey PRIMARY KEY (id);


--
-- Name: pipelines pipelines_id_key; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pipelines
    ADD CONSTRAINT pipelines_id_key UNIQUE (id);


--
-- Name: pipelines pipelines_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.pipelines
    ADD CONSTRAINT pipelines_pkey PRIMARY KEY (uid);


--
-- Name: run_actors run_actors_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.run_actors
    ADD CONSTRAINT run_actors_pkey PRIMARY KEY (run_id, actor_id);


--
-- Name: runs runs_pkey; Type: CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


--
-- Name: append_receipts append_receipts_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.append_receipts
    ADD CONSTRAINT append_receipts_pkey PRIMARY KEY (session_uid, request_id);


--
-- Name: cleared_items cleared_items_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.cleared_items
    ADD CONSTRAINT cleared_items_pkey PRIMARY KEY (session_uid, "position", hash);


--
-- Name: items items_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (session_uid, seq);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: pop_receipts pop_receipts_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.pop_receipts
    ADD CONSTRAINT pop_receipts_pkey PRIMARY KEY (session_uid, request_id);


--
-- Name: sessions session_id_is_unique; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.sessions
    ADD CONSTRAINT session_id_is_unique UNIQUE (store_uid, session_id);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (uid);


--
-- Name: stores store_id_is_unique; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.stores
    ADD CONSTRAINT store_id_is_unique UNIQUE (store_id);


--
-- Name: stores stores_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.stores
    ADD CONSTRAINT stores_pkey PRIMARY KEY (uid);


--
-- Name: grants_by_principal; Type: INDEX; Schema: access; Owner: -
--

CREATE INDEX grants_by_principal ON access.grants USING btree (principal_name);


--
-- Name: changes_by_actor; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX changes_by_actor ON memory.changes USING btree (actor_uid, uid);


--
-- Name: changes_by_age; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX changes_by_age ON memory.changes USING btree (create_time);


--
-- Name: changes_by_entry; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX changes_by_entry ON memory.changes USING gin (entry_ids);


--
-- Name: changes_by_store; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX changes_by_store ON memory.changes USING btree (store_uid, uid);


--
-- Name: embedding_queue_by_due_time; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX embedding_queue_by_due_time ON memory.embedding_queue USING btree (model_uid, due_time);


--
-- Name: entries_by_age; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX entries_by_age ON memory.entries USING btree (actor_uid, create_time, entry_id);


--
-- Name: entry_path_is_unique; Type: INDEX; Schema: memory; Owner: -
--

CREATE UNIQUE INDEX entry_path_is_unique ON memory.entries USING btree (actor_uid, md5(path), session_id);


--
-- Name: progress_by_actor; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX progress_by_actor ON memory.progress USING btree (actor_uid);


--
-- Name: proposals_by_actor; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX proposals_by_actor ON memory.proposals USING btree (actor_uid);


--
-- Name: backlog_unread; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX backlog_unread ON pipelines.backlog USING btree (pipeline_uid, actor_id, session_uid) WHERE (last_seq > read_seq);


--
-- Name: one_pipeline_a_pair; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX one_pipeline_a_pair ON pipelines.pipelines USING btree (session_store_uid, memory_store_uid) WHERE (NOT deleted);


--
-- Name: one_run_at_a_time; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX one_run_at_a_time ON pipelines.runs USING btree (pipeline_uid) WHERE (state = 'RUNNING'::text);


--
-- Name: pgqueuer_ep_ea_idx; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_ep_ea_idx ON pipelines.pgqueuer USING btree (entrypoint, execute_after) WHERE (status = 'queued'::pipelines.pgqueuer_status);


--
-- Name: pgqueuer_ep_prio_id_idx; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_ep_prio_id_idx ON pipelines.pgqueuer USING btree (entrypoint, priority DESC, id) WHERE (status = 'queued'::pipelines.pgqueuer_status);


--
-- Name: pgqueuer_log_created; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_log_created ON pipelines.pgqueuer_log USING btree (created);


--
-- Name: pgqueuer_log_job_id_status; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_log_job_id_status ON pipelines.pgqueuer_log USING btree (job_id, created DESC);


--
-- Name: pgqueuer_log_not_aggregated; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_log_not_aggregated ON pipelines.pgqueuer_log USING btree ((1)) WHERE (NOT aggregated);


--
-- Name: pgqueuer_log_status; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_log_status ON pipelines.pgqueuer_log USING btree (status);


--
-- Name: pgqueuer_picked_heartbeat_idx; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_picked_heartbeat_idx ON pipelines.pgqueuer USING btree (heartbeat) WHERE (status = 'picked'::pipelines.pgqueuer_status);


--
-- Name: pgqueuer_picked_slot_idx; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX pgqueuer_picked_slot_idx ON pipelines.pgqueuer USING btree (entrypoint, slot) WHERE ((status = 'picked'::pipelines.pgqueuer_status) AND (slot IS NOT NULL));


--
-- Name: pgqueuer_priority_id_id1_idx; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_priority_id_id1_idx ON pipelines.pgqueuer USING btree (priority, id DESC) INCLUDE (id) WHERE (status = 'queued'::pipelines.pgqueuer_status);


--
-- Name: pgqueuer_queue_manager_id_idx; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_queue_manager_id_idx ON pipelines.pgqueuer USING btree (queue_manager_id) WHERE (queue_manager_id IS NOT NULL);


--
-- Name: pgqueuer_statistics_unique_count; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX pgqueuer_statistics_unique_count ON pipelines.pgqueuer_statistics USING btree (priority, date_trunc('sec'::text, timezone('UTC'::text, created)), status, entrypoint);


--
-- Name: pgqueuer_unique_dedupe_key; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX pgqueuer_unique_dedupe_key ON pipelines.pgqueuer USING btree (dedupe_key) WHERE ((status = ANY (ARRAY['queued'::pipelines.pgqueuer_status, 'picked'::pipelines.pgqueuer_status])) AND (dedupe_key IS NOT NULL));


--
-- Name: pgqueuer_updated_id_id1_idx; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pgqueuer_updated_id_id1_idx ON pipelines.pgqueuer USING btree (updated, id DESC) INCLUDE (id) WHERE (status = 'picked'::pipelines.pgqueuer_status);


--
-- Name: pipelines_by_creator; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX pipelines_by_creator ON pipelines.pipelines USING btree (creator_uid, uid);


--
-- Name: run_actors_pending; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX run_actors_pending ON pipelines.run_actors USING btree (run_id, actor_id) WHERE (state = 'PENDING'::text);


--
-- Name: runs_by_pipeline; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX runs_by_pipeline ON pipelines.runs USING btree (pipeline_uid, id);


--
-- Name: append_receipts_by_age; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX append_receipts_by_age ON sessions.append_receipts USING btree (create_time);


--
-- Name: dedupe_key_is_unique; Type: INDEX; Schema: sessions; Owner: -
--

CREATE UNIQUE INDEX dedupe_key_is_unique ON sessions.items USING btree (session_uid, dedupe_key) WHERE (dedupe_key IS NOT NULL);


--
-- Name: pop_receipts_by_age; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX pop_receipts_by_age ON sessions.pop_receipts USING btree (pop_time);


--
-- Name: sessions_by_activity; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX sessions_by_activity ON sessions.sessions USING btree (store_uid, last_activity_time, uid);


--
-- Name: sessions_by_actor_and_activity; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX sessions_by_actor_and_activity ON sessions.sessions USING btree (store_uid, actor_id, last_activity_time, uid);


--
-- Name: sessions_by_actor_and_creation; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX sessions_by_actor_and_creation ON sessions.sessions USING btree (store_uid, actor_id, create_time, uid);


--
-- Name: sessions_by_change; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX sessions_by_change ON sessions.sessions USING btree (store_uid, change_xid, uid);


--
-- Name: sessions_by_creation; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX sessions_by_creation ON sessions.sessions USING btree (store_uid, create_time, uid);


--
-- Name: sessions_by_parent; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX sessions_by_parent ON sessions.sessions USING btree (store_uid, parent_session_id) WHERE (parent_session_id IS NOT NULL);


--
-- Name: entries queue_embedding; Type: TRIGGER; Schema: memory; Owner: -
--

CREATE TRIGGER queue_embedding AFTER INSERT OR UPDATE ON memory.entries FOR EACH ROW EXECUTE FUNCTION memory.queue_embedding();


--
-- Name: pgqueuer tg_pgqueuer_changed; Type: TRIGGER; Schema: pipelines; Owner: -
--

CREATE TRIGGER tg_pgqueuer_changed AFTER INSERT OR DELETE OR UPDATE OR TRUNCATE ON pipelines.pgqueuer FOR EACH STATEMENT EXECUTE FUNCTION pipelines.fn_pgqueuer_changed();


--
-- Name: sessions contents_go_with_their_session; Type: TRIGGER; Schema: sessions; Owner: -
--

CREATE TRIGGER contents_go_with_their_session AFTER DELETE ON sessions.sessions FOR EACH ROW EXECUTE FUNCTION sessions.delete_contents();


--
-- Name: tokens tokens_principal_uid_fkey; Type: FK CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.tokens
    ADD CONSTRAINT tokens_principal_uid_fkey FOREIGN KEY (principal_uid) REFERENCES access.principals(uid) ON DELETE CASCADE;


--
-- Name: actors actors_store_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.actors
    ADD CONSTRAINT actors_store_uid_fkey FOREIGN KEY (store_uid) REFERENCES memory.stores(uid) ON DELETE CASCADE;


--
-- Name: changes changes_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.changes
    ADD CONSTRAINT changes_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: checkpoints checkpoints_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.checkpoints
    ADD CONSTRAINT checkpoints_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: embeddings embeddings_entry_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.embeddings
    ADD CONSTRAINT embeddings_entry_uid_fkey FOREIGN KEY (entry_uid) REFERENCES memory.entries(uid) ON DELETE CASCADE;


--
-- Name: embeddings embeddings_model_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.embeddings
    ADD CONSTRAINT embeddings_model_uid_fkey FOREIGN KEY (model_uid) REFERENCES memory.embedding_models(uid) ON DELETE CASCADE;


--
-- Name: entries entries_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.entries
    ADD CONSTRAINT entries_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: erased_messages erased_messages_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.erased_messages
    ADD CONSTRAINT erased_messages_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: forgotten_sources forgotten_sources_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.forgotten_sources
    ADD CONSTRAINT forgotten_sources_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: progress progress_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.progress
    ADD CONSTRAINT progress_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: proposals proposals_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.proposals
    ADD CONSTRAINT proposals_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: seen_messages seen_messages_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.seen_messages
    ADD CONSTRAINT seen_messages_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: backlog backlog_pipeline_uid_fkey; Type: FK CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.backlog
    ADD CONSTRAINT backlog_pipeline_uid_fkey FOREIGN KEY (pipeline_uid) REFERENCES pipelines.pipelines(uid) ON DELETE CASCADE;


--
-- Name: backoffs backoffs_pipeline_uid_fkey; Type: FK CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.backoffs
    ADD CONSTRAINT backoffs_pipeline_uid_fkey FOREIGN KEY (pipeline_uid) REFERENCES pipelines.pipelines(uid) ON DELETE CASCADE;


--
-- Name: run_actors run_actors_run_id_fkey; Type: FK CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.run_actors
    ADD CONSTRAINT run_actors_run_id_fkey FOREIGN KEY (run_id) REFERENCES pipelines.runs(id) ON DELETE CASCADE;


--
-- Name: runs runs_pipeline_uid_fkey; Type: FK CONSTRAINT; Schema: pipelines; Owner: -
--

ALTER TABLE ONLY pipelines.runs
    ADD CONSTRAINT runs_pipeline_uid_fkey FOREIGN KEY (pipeline_uid) REFERENCES pipelines.pipelines(uid) ON DELETE CASCADE;


--
-- Name: cleared_items cleared_items_session_uid_fkey; Type: FK CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.cleared_items
    ADD CONSTRAINT cleared_items_session_uid_fkey FOREIGN KEY (session_uid) REFERENCES sessions.sessions(uid) ON DELETE CASCADE;


--
-- Name: sessions parent_exists; Type: FK CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.sessions
    ADD CONSTRAINT parent_exists FOREIGN KEY (store_uid, parent_session_id) REFERENCES sessions.sessions(store_uid, session_id) ON DELETE CASCADE;


--
-- Name: pop_receipts pop_receipts_session_uid_fkey; Type: FK CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.pop_receipts
    ADD CONSTRAINT pop_receipts_session_uid_fkey FOREIGN KEY (session_uid) REFERENCES sessions.sessions(uid) ON DELETE CASCADE;


--
-- Name: sessions store_exists; Type: FK CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.sessions
    ADD CONSTRAINT store_exists FOREIGN KEY (store_uid) REFERENCES sessions.stores(uid) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict fHHnkQR0NCQudH1twEr2YiDwCO0JqoQP0TUFdRqE88M1YU6isHfc3yEJajiWgRF

