--
-- PostgreSQL database dump
--

\restrict xcRqqzoTTpHxr0Q3OcZRDdNp7YdTu7lmdWCa07dRcZkyseIePhadYMSNURZF3VL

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
-- Name: recall; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA recall;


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
    DELETE FROM sessions.removed_messages WHERE session_uid = OLD.uid;
    DELETE FROM sessions.replays WHERE session_uid = OLD.uid;
    RETURN NULL;
END $$;


--
-- Name: lock_own(bigint[], text[], text[], boolean); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.lock_own(stores bigint[], ids text[], actors text[], wait boolean) RETURNS text[]
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    FOR a IN 1 .. cardinality(ids) LOOP
        CONTINUE WHEN actors[a] IS NULL;
        -- With IS TRUE the planner cannot choose the actor's index, and read all of their sessions.
        IF wait THEN
            PERFORM FROM sessions.sessions
            WHERE store_uid = stores[a] AND session_id = ids[a] AND (actor_id = actors[a]) IS TRUE FOR NO KEY UPDATE;
        ELSE
            PERFORM FROM sessions.sessions
            WHERE store_uid = stores[a] AND session_id = ids[a] AND (actor_id = actors[a]) IS TRUE
            FOR NO KEY UPDATE SKIP LOCKED;
        END IF;
        IF NOT FOUND THEN
            ids[a] := NULL;
        END IF;
    END LOOP;
    RETURN ids;
END $$;


--
-- Name: note_removal(); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.note_removal() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- The index of a deleted store goes as a whole.
    INSERT INTO sessions.removals (store_uid, session_uid, whole_session)
    SELECT uid, OLD.uid, TG_OP = 'DELETE' FROM sessions.stores WHERE uid = OLD.store_uid;
    RETURN NULL;
END $$;


--
-- Name: note_trim(); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.note_trim() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO sessions.removals (store_uid, session_uid, whole_session) VALUES (NEW.store_uid, NEW.session_uid, false);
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
-- Name: read_batch(bigint[], text[], bigint[], bigint[], integer[], integer, integer); Type: FUNCTION; Schema: sessions; Owner: -
--

CREATE FUNCTION sessions.read_batch(stores bigint[], ids text[], start_uids bigint[], start_seqs bigint[], shares integer[], all_items integer, all_bytes integer) RETURNS TABLE(seq bigint, data text, create_time timestamp with time zone, event_time timestamp with time zone, dedupe_key text, index integer, uid bigint, actor_id text, revision bigint, last_activity_time timestamp with time zone, fits boolean)
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    start_seq bigint;
    max_items integer;
BEGIN
    FOR a IN 1 .. cardinality(ids) LOOP
        index := a - 1;
        max_items := all_items / shares[a];
        SELECT s.uid, s.actor_id, s.revision, s.last_activity_time,
               s.item_count <= max_items OR s.uid = start_uids[a] AND s.last_seq - start_seqs[a] < max_items
        INTO uid, actor_id, revision, last_activity_time, fits
        FROM sessions.sessions s WHERE s.store_uid = stores[a] AND s.session_id = ids[a];
        IF NOT FOUND THEN
            CONTINUE WHEN NOT EXISTS (SELECT FROM sessions.stores t WHERE t.uid = stores[a]);
        END IF;

        start_seq := CASE WHEN uid = start_uids[a] THEN start_seqs[a] ELSE 0 END;
        IF fits THEN
            -- Sizes come from the row's header, so what does not fit is never read.
            SELECT coalesce(sum(octet_length(i.data) + coalesce(octet_length(i.dedupe_key), 0)), 0)
                   <= all_bytes / shares[a]
            INTO fits FROM sessions.items i WHERE i.session_uid = uid AND i.seq >= start_seq;
        END IF;
        IF fits THEN
            RETURN QUERY
            SELECT i.seq, i.data, i.create_time, i.event_time, i.dedupe_key,
                   index, uid, actor_id, revision, last_activity_time, fits
            FROM sessions.items i WHERE i.session_uid = uid AND i.seq >= start_seq ORDER BY i.seq;
            CONTINUE WHEN FOUND;
        END IF;
        RETURN NEXT;
    END LOOP;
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
-- Name: actor_tokens; Type: TABLE; Schema: access; Owner: -
--

CREATE TABLE access.actor_tokens (
    sha256 bytea NOT NULL,
    token_id text NOT NULL,
    principal_uid bigint NOT NULL,
    maker_sha256 bytea,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    expire_time timestamp with time zone NOT NULL,
    permission smallint NOT NULL,
    actor_id text NOT NULL,
    stores text[] NOT NULL,
    shared_actor_ids text[] NOT NULL
);


--
-- Name: deleted_principals; Type: TABLE; Schema: access; Owner: -
--

CREATE TABLE access.deleted_principals (
    uid bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    type smallint NOT NULL
);


--
-- Name: deleted_principals_uid_seq; Type: SEQUENCE; Schema: access; Owner: -
--

ALTER TABLE access.deleted_principals ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME access.deleted_principals_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: grants; Type: TABLE; Schema: access; Owner: -
--

CREATE TABLE access.grants (
    store_schema text NOT NULL,
    store_uid bigint NOT NULL,
    principal_name text NOT NULL COLLATE pg_catalog."C",
    principal_type smallint NOT NULL,
    permission smallint NOT NULL,
    after_deletion bigint DEFAULT 0 NOT NULL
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
    erase_time timestamp with time zone,
    write_time timestamp with time zone DEFAULT now() NOT NULL,
    maintained_version bigint DEFAULT '-1'::integer NOT NULL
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
    shown_bytes bigint CONSTRAINT changes_content_bytes_not_null NOT NULL,
    create_time timestamp with time zone NOT NULL,
    version bigint DEFAULT 0 NOT NULL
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
    due_time timestamp with time zone DEFAULT now() NOT NULL,
    actor_uid bigint NOT NULL,
    owner text NOT NULL COLLATE pg_catalog."C"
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
    actor_uid bigint NOT NULL,
    owner text NOT NULL COLLATE pg_catalog."C",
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
    description text NOT NULL,
    pinned boolean NOT NULL,
    source_type smallint NOT NULL,
    etag text NOT NULL,
    create_time timestamp with time zone NOT NULL,
    update_time timestamp with time zone NOT NULL,
    content_bytes integer NOT NULL,
    content_chars integer NOT NULL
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
-- Name: fact_events; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.fact_events (
    actor_uid bigint NOT NULL,
    change_uid bigint NOT NULL,
    number integer NOT NULL,
    event jsonb NOT NULL
);


--
-- Name: facts; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.facts (
    store_uid bigint NOT NULL,
    actor_uid bigint NOT NULL,
    uid bigint NOT NULL,
    version bigint NOT NULL,
    change_uid bigint NOT NULL,
    "position" bigint NOT NULL,
    stated_time timestamp with time zone NOT NULL,
    write_time timestamp with time zone NOT NULL,
    edit_time timestamp with time zone,
    expire_time timestamp with time zone,
    end_time timestamp with time zone,
    searched boolean NOT NULL,
    standing boolean,
    seems_standing boolean,
    id text NOT NULL COLLATE pg_catalog."C",
    entry_id text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    successor_id text COLLATE pg_catalog."C",
    etag text NOT NULL,
    heading text NOT NULL,
    text text NOT NULL,
    sources jsonb NOT NULL,
    CONSTRAINT fact_state CHECK ((state = ANY (ARRAY['CURRENT'::text, 'SUPERSEDED'::text, 'EXPIRED'::text, 'MERGED'::text, 'RETRACTED'::text, 'DELETED'::text]))),
    CONSTRAINT past_facts_have_an_end CHECK (((state <> ALL (ARRAY['SUPERSEDED'::text, 'EXPIRED'::text])) OR (end_time IS NOT NULL)))
);


--
-- Name: facts_uid_seq; Type: SEQUENCE; Schema: memory; Owner: -
--

ALTER TABLE memory.facts ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.facts_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: lines; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.lines (
    actor_uid bigint NOT NULL,
    "position" bigint NOT NULL,
    added_by bigint NOT NULL,
    removed_by bigint,
    entry_id text NOT NULL COLLATE pg_catalog."C",
    fact_id text COLLATE pg_catalog."C",
    heading text NOT NULL,
    raw text NOT NULL
);


--
-- Name: migrations; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.migrations (
    version integer NOT NULL,
    apply_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: paths_to_count; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.paths_to_count (
    store_uid bigint NOT NULL,
    path_md5 text NOT NULL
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
    caller_counts bytea CONSTRAINT progress_tally_not_null NOT NULL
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
-- Name: rejected_facts; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.rejected_facts (
    actor_uid bigint NOT NULL,
    run text NOT NULL,
    window_number integer NOT NULL,
    pipeline_uid bigint NOT NULL,
    facts bytea[] NOT NULL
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
-- Name: shared_paths; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.shared_paths (
    store_uid bigint NOT NULL,
    path_md5 text NOT NULL,
    actor_count integer NOT NULL
);


--
-- Name: spent_sources; Type: TABLE; Schema: memory; Owner: -
--

CREATE TABLE memory.spent_sources (
    actor_uid bigint CONSTRAINT forgotten_sources_actor_uid_not_null NOT NULL,
    fingerprint bytea CONSTRAINT forgotten_sources_fingerprint_not_null NOT NULL,
    change_uid bigint CONSTRAINT forgotten_sources_change_uid_not_null NOT NULL,
    forgotten boolean DEFAULT true NOT NULL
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
    unread_since timestamp with time zone NOT NULL,
    rewound boolean DEFAULT false NOT NULL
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
    items_refused integer DEFAULT 0 NOT NULL,
    items_in_other_languages integer DEFAULT 0 NOT NULL,
    refused_items jsonb DEFAULT '[]'::jsonb NOT NULL,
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
    only_actor text DEFAULT ''::text NOT NULL,
    joinable boolean DEFAULT false NOT NULL,
    first_state text,
    first_error text DEFAULT ''::text NOT NULL,
    model_trouble text DEFAULT ''::text NOT NULL,
    actors_deferred integer DEFAULT 0 NOT NULL,
    items_refused integer DEFAULT 0 NOT NULL,
    items_in_other_languages integer DEFAULT 0 NOT NULL,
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
-- Name: embedders; Type: TABLE; Schema: recall; Owner: -
--

CREATE TABLE recall.embedders (
    key bigint NOT NULL,
    name text NOT NULL,
    start_time timestamp with time zone DEFAULT now() NOT NULL,
    use_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: messages; Type: TABLE; Schema: recall; Owner: -
--

CREATE TABLE recall.messages (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    "position" bigint NOT NULL,
    create_time timestamp with time zone NOT NULL,
    first_seen_time timestamp with time zone NOT NULL,
    said_time timestamp with time zone NOT NULL,
    embedder bigint DEFAULT 0 NOT NULL,
    due_time timestamp with time zone NOT NULL,
    claim_end_time timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    part integer NOT NULL,
    from_user boolean NOT NULL,
    item_id text NOT NULL,
    fingerprint bytea NOT NULL,
    sentences text[] NOT NULL,
    passage_starts integer[] NOT NULL,
    pasted integer[] NOT NULL,
    vectors bytea
);


--
-- Name: migrations; Type: TABLE; Schema: recall; Owner: -
--

CREATE TABLE recall.migrations (
    version integer NOT NULL,
    apply_time timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: sessions; Type: TABLE; Schema: recall; Owner: -
--

CREATE TABLE recall.sessions (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    read_seq bigint DEFAULT 0 NOT NULL,
    read_create_time timestamp with time zone,
    read_count bigint DEFAULT 0 NOT NULL,
    removed_count bigint DEFAULT 0 NOT NULL,
    stamp bigint DEFAULT 0 NOT NULL,
    due_time timestamp with time zone,
    unread_count bigint DEFAULT 0 NOT NULL,
    claim_end_time timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL
)
WITH (fillfactor='80');


--
-- Name: stores; Type: TABLE; Schema: recall; Owner: -
--

CREATE TABLE recall.stores (
    store_uid bigint NOT NULL,
    name text NOT NULL,
    enable_time timestamp with time zone NOT NULL,
    feed_cursor text DEFAULT ''::text NOT NULL,
    feed_page_token text DEFAULT ''::text NOT NULL,
    dropped boolean DEFAULT false NOT NULL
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
-- Name: removals; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.removals (
    uid bigint NOT NULL,
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    whole_session boolean NOT NULL
);


--
-- Name: removals_uid_seq; Type: SEQUENCE; Schema: sessions; Owner: -
--

ALTER TABLE sessions.removals ALTER COLUMN uid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sessions.removals_uid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: removed_messages; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.removed_messages (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    digest bigint NOT NULL,
    trim_seq bigint NOT NULL,
    first_position bigint NOT NULL,
    first_seen_time timestamp with time zone NOT NULL,
    event_time timestamp with time zone,
    copied boolean NOT NULL,
    message_id text
);


--
-- Name: replays; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.replays (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    removed_seq bigint,
    first_position bigint NOT NULL,
    first_seen_time timestamp with time zone NOT NULL,
    event_time timestamp with time zone,
    copied boolean NOT NULL,
    message_id text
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
    metadata jsonb NOT NULL,
    time_zone text DEFAULT ''::text NOT NULL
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
    update_time timestamp with time zone DEFAULT now() NOT NULL,
    searchable_time timestamp with time zone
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
-- Name: trims; Type: TABLE; Schema: sessions; Owner: -
--

CREATE TABLE sessions.trims (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    after_seq bigint NOT NULL,
    trim_time timestamp with time zone NOT NULL,
    compared_seq bigint NOT NULL,
    positional_seq bigint DEFAULT 0 NOT NULL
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
-- Data for Name: actor_tokens; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.actor_tokens (sha256, token_id, principal_uid, maker_sha256, create_time, expire_time, permission, actor_id, stores, shared_actor_ids) FROM stdin;
\\x1d96bfea64cff21dea2ffc942234c3c9196b1285bf20239e557fd92957ac1fc6	b5b5778a2aff18ae537aeea8	1	\\xd61315b2cfdab31a31b4ee428349822c3415cb9f216c62c1a032cb52c7f8711e	2026-12-31 00:12:06.719425+00	2026-12-31 01:12:06.719425+00	1	bo	{session-stores/chats,memory-stores/notes}	{}
\.


--
-- Data for Name: deleted_principals; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.deleted_principals (uid, name, type) FROM stdin;
\.


--
-- Data for Name: grants; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.grants (store_schema, store_uid, principal_name, principal_type, permission, after_deletion) FROM stdin;
sessions	1	reader	1	1	0
memory	1	reader	1	1	0
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.migrations (version, apply_time) FROM stdin;
1	2026-12-31 00:11:56.147223+00
2	2026-12-31 00:11:56.147223+00
3	2026-12-31 00:11:56.147223+00
\.


--
-- Data for Name: principals; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.principals (uid, name, type, admin, create_time) FROM stdin;
1	admin	1	t	2026-12-31 00:11:56.147223+00
2	reader	1	f	2026-12-31 00:11:56.882822+00
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: access; Owner: -
--

COPY access.tokens (uid, principal_uid, token_id, sha256, create_time, expire_time, parent_sha256) FROM stdin;
1	1	configured	\\xd61315b2cfdab31a31b4ee428349822c3415cb9f216c62c1a032cb52c7f8711e	2026-12-31 00:11:56.166217+00	\N	\N
2	2	e9240ca47d28a4d6	\\xb1292c73bafbb66d8916f4b2e5f3a4d3c97afa9bebefff9b3a28b323fb75b969	2026-12-31 00:11:56.887001+00	\N	\N
\.


--
-- Data for Name: actors; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.actors (uid, store_uid, actor_id, version, erase_time, write_time, maintained_version) FROM stdin;
2	1	erased	2	2026-12-31 00:12:06.73633+00	2026-12-31 00:12:06.73633+00	-1
4	1	bo	6	\N	2026-12-31 00:12:06.821632+00	1
1	1	ana	4	\N	2026-12-31 00:12:06.851064+00	1
\.


--
-- Data for Name: changes; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.changes (uid, store_uid, actor_uid, source_type, run, reverts, reverted, entries_added, entries_updated, entries_deleted, entry_ids, paths, edits, shown_bytes, create_time, version) FROM stdin;
1	1	1	1		\N	f	1	0	0	{754ec98a-b157-4a3f-9ce5-edd8687676fc}	{/pets.md}	[{"after": {"etag": "3360cec60c5130d4", "path": "/pets.md", "pinned": true, "content": "", "actor_id": "ana", "entry_id": "754ec98a-b157-4a3f-9ce5-edd8687676fc", "session_id": "", "create_time": "2026-12-31T00:11:57.015121Z", "description": "Animals", "source_type": 1, "update_time": "2026-12-31T00:11:57.015121Z"}, "before": null}]	128	2026-12-31 00:11:57.015121+00	1
3	1	1	2	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/1	\N	f	2	0	0	{bf085e55-f76a-4621-b280-f83c24d36bac,8d25a9bf-080f-4235-aea1-32d269464c7a}	{/health.md,/profile.md}	[{"after": {"etag": "4d488d652a384240", "path": "/health.md", "pinned": false, "content": "", "actor_id": "ana", "entry_id": "bf085e55-f76a-4621-b280-f83c24d36bac", "session_id": "", "create_time": "2026-12-31T00:12:00.201554Z", "description": "Health and fitness", "source_type": 2, "update_time": "2026-12-31T00:12:00.201554Z"}, "before": null}, {"after": {"etag": "aac6692d1bd9de16", "path": "/profile.md", "pinned": false, "content": "", "actor_id": "ana", "entry_id": "8d25a9bf-080f-4235-aea1-32d269464c7a", "session_id": "", "create_time": "2026-12-31T00:12:00.201554Z", "description": "Who the user is", "source_type": 2, "update_time": "2026-12-31T00:12:00.201554Z"}, "before": null}]	305	2026-12-31 00:12:00.201554+00	2
4	1	4	2	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/2	\N	f	1	0	0	{18b113d6-567e-4487-8572-0a456ca2dfce}	{/profile.md}	[{"after": {"etag": "e91b0880c93fb419", "path": "/profile.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "18b113d6-567e-4487-8572-0a456ca2dfce", "session_id": "", "create_time": "2026-12-31T00:12:00.418782Z", "description": "Who the user is", "source_type": 2, "update_time": "2026-12-31T00:12:00.418782Z"}, "before": null}]	141	2026-12-31 00:12:00.418782+00	1
5	1	4	2	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/3	\N	f	0	1	0	{18b113d6-567e-4487-8572-0a456ca2dfce}	{/profile.md}	[{"after": {"etag": "29752eeb1cf70c14", "path": "/profile.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "18b113d6-567e-4487-8572-0a456ca2dfce", "session_id": "", "create_time": "2026-12-31T00:12:00.418782Z", "description": "Who the user is", "source_type": 2, "update_time": "2026-12-31T00:12:00.907672Z"}, "before": {"etag": "e91b0880c93fb419", "path": "/profile.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "18b113d6-567e-4487-8572-0a456ca2dfce", "session_id": "", "create_time": "2026-12-31T00:12:00.418782Z", "description": "Who the user is", "source_type": 2, "update_time": "2026-12-31T00:12:00.418782Z"}}]	290	2026-12-31 00:12:00.907672+00	2
6	1	4	1		\N	f	1	0	0	{401adf35-28b0-49bd-8345-2f24cb086c19}	{/notes.md}	[{"after": {"etag": "1271c023cc85ecbb", "path": "/notes.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "session_id": "", "create_time": "2026-12-31T00:12:00.985096Z", "description": "", "source_type": 1, "update_time": "2026-12-31T00:12:00.985096Z"}, "before": null}]	129	2026-12-31 00:12:00.985096+00	3
7	1	4	1		\N	f	0	1	0	{401adf35-28b0-49bd-8345-2f24cb086c19}	{/notes.md}	[{"after": {"etag": "38048c41c3ac4402", "path": "/notes.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "session_id": "", "create_time": "2026-12-31T00:12:00.985096Z", "description": "", "source_type": 1, "update_time": "2026-12-31T00:12:00.999175Z"}, "before": {"etag": "1271c023cc85ecbb", "path": "/notes.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "session_id": "", "create_time": "2026-12-31T00:12:00.985096Z", "description": "", "source_type": 1, "update_time": "2026-12-31T00:12:00.985096Z"}}]	156	2026-12-31 00:12:00.999175+00	4
8	1	4	1		\N	f	0	1	0	{401adf35-28b0-49bd-8345-2f24cb086c19}	{/notes.md}	[{"after": {"etag": "b82e804bf4e758ff", "path": "/notes.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "session_id": "", "create_time": "2026-12-31T00:12:00.985096Z", "description": "", "source_type": 1, "update_time": "2026-12-31T00:12:06.704117Z"}, "before": {"etag": "38048c41c3ac4402", "path": "/notes.md", "pinned": false, "content": "", "actor_id": "bo", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "session_id": "", "create_time": "2026-12-31T00:12:00.985096Z", "description": "", "source_type": 1, "update_time": "2026-12-31T00:12:00.999175Z"}}]	156	2026-12-31 00:12:06.704117+00	5
9	1	1	1		\N	f	0	0	1	{8d25a9bf-080f-4235-aea1-32d269464c7a}	{/profile.md}	[{"after": null, "before": {"etag": "aac6692d1bd9de16", "path": "/profile.md", "pinned": false, "content": "", "actor_id": "ana", "entry_id": "8d25a9bf-080f-4235-aea1-32d269464c7a", "session_id": "", "create_time": "2026-12-31T00:12:00.201554Z", "description": "Who the user is", "source_type": 2, "update_time": "2026-12-31T00:12:00.201554Z"}}]	145	2026-12-31 00:12:06.726511+00	3
\.


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.checkpoints (actor_uid, pipeline_uid, session_uid, seq, run, run_seq) FROM stdin;
2	1	4	1	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/1	1
1	1	1	6	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/1	6
4	1	5	4	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/3	4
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
1	onnx 759c3cd2b7fe7e93 mean 384	t	2026-12-31 00:11:56.668888+00
\.


--
-- Data for Name: embedding_queue; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.embedding_queue (uid, model_uid, due_time, actor_uid, owner) FROM stdin;
\.


--
-- Data for Name: embeddings; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.embeddings (actor_uid, owner, model_uid, digest, embedding) FROM stdin;
1	entries/754ec98a-b157-4a3f-9ce5-edd8687676fc	1	\\xd2f46d6482530b7de74c9cc3d6a8783c	[-0.0071983337,0.013336182,0.037719727,0.10131836,-0.054351807,-0.020965576,0.050811768,-0.054504395,0.0670166,0.060028076,0.016998291,-0.06939697,-0.024856567,0.043121338,-0.011764526,0.032165527,-0.046813965,-0.020401001,-0.04208374,-0.022033691,-0.08325195,0.016296387,-0.0060577393,0.02684021,-0.09210205,0.04446411,-0.088256836,-0.015792847,-0.027420044,-0.049194336,-0.031173706,-0.01878357,0.055389404,0.025253296,-0.047546387,0.016220093,0.04006958,-0.025177002,0.1060791,0.03817749,0.015716553,-0.08886719,0.017288208,-0.040252686,-0.022659302,0.00072288513,-0.070251465,-0.018630981,0.0579834,-0.009086609,-0.01802063,-0.024337769,-0.11126709,0.03491211,-0.031555176,-0.06439209,-0.060516357,-0.055023193,0.030303955,-0.062316895,0.09185791,0.0024204254,0.035827637,0.06964111,0.010398865,0.018722534,-0.039978027,0.058013916,0.012763977,-0.03857422,0.038970947,-0.016571045,0.048339844,-0.03829956,-0.028121948,-0.02168274,-0.00623703,-0.005756378,0.08203125,-0.0770874,-0.019592285,-0.08807373,-0.032806396,0.003709793,0.13989258,0.015655518,0.020462036,-0.008773804,-0.11437988,-0.00868988,-0.054656982,-0.08123779,0.05255127,-0.0068092346,-0.01574707,-0.0021705627,0.024353027,-0.08496094,0.023391724,0.19812012,-0.0013723373,-0.019607544,0.003616333,-0.016799927,0.06921387,-0.004547119,-0.11199951,0.024368286,0.02619934,0.048461914,-0.06921387,0.0513916,-0.03994751,0.119384766,0.02230835,0.009803772,-0.019851685,-0.040771484,0.01234436,-0.026657104,0.016525269,0.039154053,0.021881104,-0.055877686,0.046966553,-0.06210327,-0.04336548,-0,0.062805176,-0.13574219,-0.012275696,-0.046295166,0.0024032593,0.022445679,-0.01725769,0.002248764,-0.002313614,0.033416748,-0.08227539,0.022155762,0.002412796,0.009933472,0.13977051,-0.060821533,0.022964478,-0.0072631836,0.042663574,-0.015853882,-0.0692749,0.08117676,0.038360596,0.0491333,0.027801514,-0.04562378,-0.05621338,-0.08679199,-0.03475952,0.022109985,0.058746338,-0.070739746,-0.00041151047,0.01965332,-0.076538086,-0.053497314,0.014961243,-0.103759766,-0.010940552,-0.0060806274,0.09869385,-0.0395813,0.04876709,-0.017654419,0.0054092407,0.05343628,-0.0129470825,0.025314331,-0.06225586,0.039154053,-0.0018615723,0.023406982,-0.026641846,-0.03918457,0.031677246,0.0473938,0.00039553642,-0.009811401,-0.09802246,0.014976501,0.04498291,0.0869751,0.009437561,-0.06713867,0.13916016,-0.07373047,-0.020812988,0.04473877,-0.013473511,0.0032444,-0.017791748,0.002445221,0.02960205,-0.12683105,-0.035461426,-0.0070343018,0.08898926,-0.027496338,-0.0690918,-0.008033752,0.010231018,0.04486084,-0.017059326,0.046203613,-0.03552246,0.06561279,0.0059547424,-0.06567383,0.061431885,0.00015592575,-0.059265137,-0.010040283,0.009521484,-0.074523926,0.041290283,0,-0.030426025,0.025558472,-0.017959595,0.07952881,-0.028717041,0.00806427,-0.0030460358,0.036224365,0.012184143,0.05999756,-0.113220215,0.010986328,0.07977295,-0.012336731,0.02029419,-0.05230713,0.025482178,-0.016159058,0.11425781,-0.0869751,-0.0960083,-0.004173279,0.024902344,-0.0063438416,0.023208618,0.09112549,-0.04623413,-0.03491211,-0.017822266,-0.07281494,0.015930176,0.0061035156,0.0062789917,-0.0074691772,0.06274414,0.05670166,0.010185242,0.00217247,-0.022125244,-0.032287598,0.11315918,-0.00085926056,-0.0546875,0.063964844,-0.03250122,0.06262207,0.020721436,0.018112183,-0.019378662,0.028518677,-0.016616821,0.016540527,-0.020523071,-0.103149414,0.022369385,-0.03781128,-0.017471313,-0.02809143,0.105285645,-0.008293152,0.024597168,0.07397461,-0.02279663,0.07354736,-0.12463379,-0.009880066,-0.062408447,-0.028915405,0.03274536,-0.056915283,0.09454346,0.0703125,-0.028182983,-0.051513672,-0.018173218,0.07373047,-0.034973145,-0.011955261,0.09680176,-0.00096321106,0.0046920776,-0.029174805,0.017456055,0.08673096,-0.03643799,-0.0052833557,-0.010971069,0.056030273,0.029953003,0.009941101,-0.0056114197,0.025756836,0.06274414,0.017425537,-0.036010742,-0,0.0027256012,0.008468628,-0.005153656,0.00081062317,0.07232666,0.020202637,-0.012542725,0.0059509277,0.0052986145,0.04699707,0.054260254,-0.02128601,0.009109497,0.058563232,0.04623413,0.00932312,0.009346008,-0.055511475,0.022872925,0.045043945,-0.09411621,0.025024414,-0.029815674,0.009162903,-0.052215576,-0.055267334,-0.010658264,0.019729614,-0.004600525,0.067871094,-0.03967285,0.057128906,-0.008018494,-0.041168213,0.06298828,-0.05770874,0.020523071,-0.079589844,0.044189453,-0.02003479,-0.0031051636,0.10205078,0.033569336,-0.04373169,0.036712646,-0.033721924,0.02671814,-0.033843994,-0.03555298,-0.061676025,-0.14855957,-0.0048599243,0.02885437,0.037384033,-0.068603516,-0.05807495,-0.020858765,-0.038116455,-0.027328491,0.082458496,0.053833008,0.054504395,0.07336426,0.074523926]
1	facts/7be783f7f05d025bf90f	1	\\x4e3f9ae4642298509e45bc5b14524883	[-0.03857422,0.05343628,0.09106445,0.02494812,0.0039749146,0.040893555,0.12536621,-0.10614014,0.0049972534,0.0713501,0.035614014,-0.014320374,-0.02532959,0.032714844,0.00023627281,0.109558105,0.05569458,-0.027893066,-0.076538086,-0.061187744,-0.020965576,-0.0034618378,0.06738281,0.0023517609,-0.058258057,0.012306213,-0.08544922,-0.03161621,-0.016494751,-0.08465576,-0.0052757263,0.058166504,-0.026763916,-0.02230835,-0.042907715,-0.012496948,0.012397766,-0.050933838,0.13171387,0.0073013306,-0.097717285,-0.08477783,-0.012229919,-0.00667572,-0.075927734,0.06585693,0.043151855,0.046142578,0.088134766,-0.093322754,0.029510498,0.032043457,0.023101807,0.007205963,0.036346436,-0.062194824,0.062683105,0.041809082,-0.01663208,-0.041137695,0.11175537,0.042938232,-0.006134033,0.012451172,-0.0010194778,-0.10211182,-0.09039307,0.051483154,0.07501221,0.03161621,0.012832642,0.00091838837,-0.07659912,0.02229309,0.02218628,0.10064697,0.03933716,-0.08166504,0.05908203,0.010894775,-0.11114502,-0.1274414,0.0008659363,0.09552002,0.02897644,-0.047088623,0.066345215,-0.054229736,-0.05078125,0.044433594,-0.011016846,-0.094055176,0.08111572,-0.039276123,-0.056488037,-0.015487671,-0.065979004,-0.034454346,-0.0045318604,0.13415527,-0.041900635,0.024246216,-0.0010795593,0.016601562,0.0069236755,-0.10644531,-0.03302002,0.015151978,0.04763794,0.06561279,-0.0041618347,0.054595947,0.022277832,0.14526367,-0.07696533,-0.0012979507,-0.009780884,0.0061569214,0.05734253,0.03225708,0.08929443,0.013175964,-0.024887085,0.04095459,0.031402588,-0.028671265,-0.057403564,-0,0.018310547,-0.022994995,0.03894043,0.037628174,0.019622803,0.059020996,-0.09613037,0.019821167,-0.029067993,-0.035827637,-0.08886719,0.011619568,0.0078048706,0.025283813,0.023452759,-0.0138549805,-0.012619019,-0.033203125,0.064331055,-0.022445679,-0.064208984,-0.009735107,-0.031921387,-0.0022068024,0.029251099,0.021240234,0.046813965,0.014434814,-0.024093628,0.031082153,0.08807373,-0.049957275,0.00831604,0.06512451,0.049194336,0.0024051666,-0.012496948,-0.05041504,-0.016967773,-0.07128906,-0.01322937,0.03451538,0.035583496,0.08099365,0.08123779,0.026046753,-0.08392334,0.043304443,-0.021987915,-0.006126404,0.078186035,0.05102539,-0.014167786,0.027572632,0.036499023,-0.0053749084,0.06088257,-0.06524658,-0.11920166,-0.029205322,0.019851685,0.02180481,-0.03842163,0.003370285,0.09313965,-0.0029678345,0.009353638,-0.0045547485,-0.060180664,-0.017608643,-0.05026245,-0.057250977,0.05569458,-0.01940918,-0.14086914,-0.0041160583,0.046020508,-0.017501831,0.0017251968,-0.022140503,0.05368042,-0.052093506,-0.00970459,-0.037078857,0.018661499,-0.03604126,-0.0019006729,-0.11151123,0.040222168,-0.0043411255,0.01058197,-0.05996704,0.031555176,-0.0015621185,-0.09710693,0,-0.06048584,-0.009933472,0.042633057,0.004005432,0.006462097,0.006099701,-0.013336182,-0.03616333,-0.045959473,0.010894775,-0.05621338,-0.014457703,0.06427002,0.055236816,0.0010299683,-0.00843811,0.06341553,-0.016662598,-0.012680054,0.008872986,-0.09295654,0.08935547,0.017837524,0.0004081726,-0.08691406,0.036468506,-0.123413086,0.034088135,-0.011306763,-0.054840088,0.0072669983,-0.08905029,-0.06329346,-0.078186035,0.024597168,-0.036193848,0.0031223297,0.036102295,-0.0032482147,0.013977051,-0.0088272095,-0.03149414,-0.029373169,-0.040771484,0.06112671,0.07476807,-0.010803223,0.08483887,-0.049041748,0.035705566,-0.016586304,0.0067863464,-0.007949829,-0.013519287,-0.015792847,-0.02255249,-0.026901245,0.0076522827,0.04434204,-0.01928711,0.029586792,0.018051147,0.043304443,0.14782715,-0.05847168,0.026397705,-0.036071777,0.043273926,-0.015312195,-0.042053223,0.08111572,0.018035889,-0.030181885,-0.0016088486,-0.099121094,0.08282471,-0.076171875,-0.058166504,-0.0043792725,0.08666992,-0.15136719,0.02041626,-0.024398804,0.082214355,0.04537964,-0.0013971329,-0.018814087,0.02381897,0.004547119,0.036468506,-0.048309326,0.030715942,0.0151901245,0.0016441345,-0.008605957,-0,0.007221222,-0.044891357,0.053131104,-0.042785645,0.10253906,0.033203125,0.049957275,-0.007446289,0.035491943,0.044555664,0.01234436,0.032226562,-0.0039253235,0.022506714,0.07244873,-0.04486084,0.09240723,-0.0181427,-0.03363037,-0.0041046143,-0.036865234,0.06317139,-0.008842468,0.024368286,-0.0030670166,-0.026611328,0.0758667,-0.012870789,-0.01763916,0.09118652,0.034851074,0.03894043,0.049316406,0.012367249,-0.12414551,-0.02230835,0.0021476746,-0.012023926,0.016555786,0.015975952,-0.0018053055,0.05630493,-0.008552551,0.013893127,-0.016220093,-0.025238037,0.0803833,0.025848389,-0.03668213,0.061401367,-0.05630493,0.032318115,-0.0068206787,0.0020980835,-0.02784729,-0.042297363,-0.008712769,-0.010719299,0.038604736,0.06890869,0.02558899,-0.054382324,0.040802002,-0.012359619]
1	entries/bf085e55-f76a-4621-b280-f83c24d36bac	1	\\xcd13a3c895fbe74756a3c274fe0587b5	[0.008674622,0.06567383,-0.02722168,0.10394287,0.002943039,0.047912598,0.044036865,-0.05569458,-0.099609375,-0.019989014,0.0625,-0.026107788,-0.00598526,-0.062164307,0.09088135,-0.06591797,-0.008468628,0.057281494,-0.018463135,-0.025848389,-0.09503174,0.05166626,0.093566895,0.10925293,-0.057250977,0.04058838,-0.024871826,-0.035186768,-0.06573486,-0.016433716,0.0132369995,0.016418457,0.09082031,0.0006041527,-0.04562378,0.023208618,0.104003906,-0.056732178,-0.07635498,0.014572144,-0.087646484,-0.05908203,0.00010180473,0.048217773,0.020370483,0.022872925,-0.016845703,-0.022583008,0.0289917,0.046020508,-0.01083374,-0.01876831,0.032196045,-0.021942139,0.121520996,-0.009269714,-0.07598877,-0.049804688,-0.08532715,0.01675415,0.08441162,0.004333496,-0.0048446655,0.115478516,0.06604004,-0.032073975,-0.048980713,0.070739746,-0.017990112,-0.027816772,0.0017414093,-0.097595215,-0.02947998,0.029083252,0.07635498,0.0803833,-0.066711426,-0.02708435,0.031707764,-0.034210205,-0.0075569153,-0.032409668,0.043670654,0.071777344,0.044891357,0.012260437,0.055725098,0.01525116,-0.021087646,0.0036678314,-0.041229248,0.00082063675,-0.076538086,0.03286743,-0.018508911,0.03656006,-0.09710693,-0.071899414,-0.011497498,0.05340576,0.036590576,0.06781006,0.05038452,0.1227417,-0.05038452,-0.07055664,0.020751953,0.03741455,0.087402344,0.0680542,-0.027923584,-0.003293991,0.060150146,0.05090332,0.044647217,0.047851562,0.02104187,-0.0035381317,-0.022735596,0.038513184,-0.07348633,-0.050079346,0.04699707,-0.052764893,-0.08935547,-0.105285645,-0.02571106,-0,-0.05404663,-0.04071045,0.113708496,0.058776855,-0.02180481,-0.041046143,0.0009675026,-0.11279297,0.030731201,-0.0006227493,-0.019927979,0.014976501,0.013946533,0.03112793,0.064086914,-0.03527832,-0.091308594,0.08001709,-0.01991272,0.08856201,0.030700684,-0.0368042,-0.034973145,0.05206299,0.0065460205,0.030593872,0.046295166,-0.014060974,0.006965637,0.018157959,-0.021102905,0.024597168,-0.09082031,-0.12939453,-0.007247925,-0.07348633,-0.022476196,-0.017562866,-0.0128479,0.004322052,0.02458191,-0.040893555,0.041931152,-0.0016117096,0.027862549,0.05722046,0.074157715,0.019714355,-0.019561768,-0.025878906,-0.08892822,-0.025268555,0.040893555,-0.10424805,0.019958496,0.0042381287,-0.0020103455,0.03289795,-0.08190918,0.04071045,0.06359863,0.077941895,-0.06738281,-0.0670166,-0.070129395,-0.019317627,0.0029830933,-0.07458496,0.0061454773,0.08404541,0.007221222,0.04626465,-0.023666382,-0.0015516281,0.011260986,0.012252808,-0.05545044,-0.03744507,-0.09057617,0.0335083,0.035308838,0.062286377,-0.0077781677,0.05984497,0.07006836,0.015174866,-0.051940918,-0.043823242,0.03250122,0.03152466,-0.0848999,-0.00027871132,0.05618286,0.08294678,-0.01637268,0,-0.005634308,0.02571106,0.022994995,-0.010238647,0.10986328,-0.010887146,0.029418945,0.0016078949,0.03289795,0.10784912,0.026062012,-0.07104492,0.025177002,-0.0031700134,0.008903503,0.05859375,0.036132812,0.022949219,-0.04324341,0.045196533,0.044281006,0.024215698,-0.022262573,-0.08129883,-0.01689148,0.07501221,-0.042419434,0.08898926,0.009162903,-0.020523071,0.038330078,0.05441284,-0.015365601,-0.018554688,0.0016355515,-0.0054359436,0.01701355,0.020584106,-0.04144287,0.05758667,0.13110352,-0.01499939,-0.024215698,0.051940918,0.00089883804,-0.040618896,0.011253357,-0.0064888,-0.08917236,-0.019577026,0.050079346,-0.06982422,-0.0039024353,-0.010108948,0.06774902,0.008796692,-0.06933594,-0.04949951,-0.059295654,-0.08935547,-0.046722412,0.055236816,-0.072631836,0.07171631,-0.044799805,0.0067100525,0.012710571,0.009536743,-0.038757324,0.024368286,-0.06329346,-0.03955078,0.017578125,0.0049057007,-0.074401855,-0.015014648,-0.04321289,-0.004463196,-0.023956299,-0.020690918,-0.06414795,-0.11437988,-0.013084412,-0.02281189,-0.070617676,0.048339844,-0.020858765,-0.01737976,-0.022613525,-0.018341064,-0.025054932,0.039001465,-0.0736084,0.040222168,-0.003967285,-0,0.036743164,-0.040039062,-0.0013523102,-0.00894928,-0.009750366,0.024963379,0.00078964233,0.03201294,0.066833496,0.10601807,-0.018875122,0.07891846,0.09716797,0.030776978,-0.04046631,-0.040161133,-0.047851562,0.095581055,-0.046813965,-0.003627777,0.0231781,-0.024383545,0.018508911,0.021881104,-0.101501465,-0.08526611,0.009269714,-0.01576233,0.00023448467,-0.002702713,0.030426025,0.029953003,-0.014411926,-0.003921509,-0.085632324,-0.06970215,0.054718018,-0.06628418,-0.052093506,0.0046157837,-0.060516357,0.05456543,0.053649902,0.056915283,0.022781372,-0.091918945,0.032836914,-0.0040664673,0.046173096,-0.05596924,0.008026123,-0.01852417,0.046081543,0.0056419373,-0.061553955,0.07519531,-0.044525146,-0.004447937,-0.0635376,0.011367798,0.057128906,-0.047302246,0.077697754,-0.026367188]
1	facts/51aa72fcca2f60e863b4	1	\\x4acb74e7292c8efd8c84902f42dab7fa	[0.00894928,0.0010643005,0.028121948,0.038604736,0.002828598,0.026641846,0.033172607,0.09289551,-0.042114258,0.036010742,-0.032073975,-0.019424438,-0.012039185,-0.08892822,0.052947998,0.018310547,0.086364746,0.04525757,0.00017476082,-0.08312988,0.010345459,0.019546509,0.014930725,-0.07165527,-0.046081543,0.06390381,0.0030155182,-0.062347412,-0.011558533,-0.047790527,-0.036224365,-0.037872314,-0.035491943,-0.0018463135,-0.02104187,-0.025650024,-0.0848999,-0.05569458,0.04196167,0.012023926,0.09637451,0.054534912,0.00573349,-0.10070801,-0.07922363,-0.025375366,-0.012542725,0.047546387,0.03668213,0.01260376,0.011123657,0.027664185,0.023010254,-0.04840088,0.00806427,-0.035125732,-0.04852295,-0.0637207,-0.0054779053,0.011978149,-0.022384644,-0.092163086,-0.02204895,-0.015602112,-0.001086235,-0.039276123,-0.05166626,0.0435791,0.092285156,0.014228821,-0.03555298,-0.013534546,-0.0005927086,0.107299805,0.029464722,-0.01676941,0.049072266,-0.025680542,0.080444336,0.039764404,-0.04058838,-0.050750732,0.051330566,0.009857178,0.0027427673,0.04421997,-0.031341553,0.13696289,-0.023391724,-0.017745972,0.025482178,-0.06341553,0.062927246,0.11828613,-0.005493164,-0.015670776,0.048309326,-0.03729248,-0.04437256,0.033294678,0.00082302094,-0.07098389,0.008476257,-0.0423584,-0.0068473816,-0.0134887695,-0.035491943,-0.056884766,0.00548172,0.008430481,0.048187256,0.04663086,0.0046653748,-0.0057258606,-0.11651611,0.054901123,0.11608887,-0.043029785,0.048980713,-0.010688782,0.08996582,-0.03286743,0.030029297,0.012786865,0.036346436,-0.010787964,-0.0121154785,-0,-0.050750732,0.031280518,0.07788086,-0.011795044,-0.005004883,0.064941406,-0.029434204,-0.058654785,0.05810547,-0.037322998,-0.0073661804,0.001745224,-0.05316162,-0.006504059,-0.08282471,0.027694702,-0.089782715,0.0158844,0.028549194,-0.0112838745,-0.05178833,-0.008987427,-0.06542969,0.074645996,-0.06304932,0.01637268,0.01939392,-0.054504395,0.0065994263,-0.028778076,0.11090088,0.019332886,-0.022857666,0.015258789,-0.027313232,0.037750244,-0.0055656433,0.042816162,-0.07269287,-0.01776123,0.037872314,-0.055603027,-0.02255249,-0.030578613,0.06488037,-0.020248413,-0.012496948,-0.039642334,-0.012641907,-0.008651733,0.062316895,-0.010169983,0.028549194,0.0047683716,0.0027751923,-0.08496094,0.059539795,-0.016906738,-0.008216858,0.085632324,0.007587433,0.00043082237,0.010444641,0.032684326,-0.07574463,0.020431519,-0.049041748,0.01953125,-0.01890564,0.04928589,0.08093262,-0.029830933,0.0748291,0.01737976,-0.080200195,-0.04043579,-0.030776978,0.10876465,-0.06384277,0.03717041,0.12695312,0.041870117,0.029266357,0.04824829,0.0044898987,-0.018173218,-0.117126465,-0.007385254,0.066833496,-0.025512695,0.042419434,0.064819336,-0.059509277,0.014221191,-0.13671875,0,-0.01701355,-0.053619385,0.03604126,0.06262207,0.017089844,-0.05429077,0.10424805,0.13122559,0.058135986,-0.0002937317,0.033843994,-0.020767212,0.064331055,-0.023712158,0.015945435,0.10235596,-0.013839722,0.16552734,-0.053253174,-0.023651123,-0.13781738,0.041778564,0.027954102,0.09069824,0.036102295,0.0039138794,0.02470398,-0.045654297,-0.025726318,-0.027114868,0.042419434,-0.052825928,-0.04269409,-0.055755615,-0.008255005,-0.0758667,-0.005302429,-0.021743774,-0.012199402,-0.03060913,-0.10644531,-0.009422302,0.1105957,0.09185791,0.0256958,-0.012931824,-0.011199951,-0.051696777,-0.13928223,0.09753418,-0.058013916,0.006679535,0.012184143,-0.058502197,0.009849548,0.013832092,0.005027771,-0.007331848,0.046081543,0.021362305,-0.060272217,-0.012062073,-0.03955078,-0.009544373,0.0670166,0.019683838,-0.02986145,-0.037902832,0.046173096,-0.011390686,0.07678223,0.0025997162,-0.055480957,-0.047821045,0.059387207,0.01953125,0.02281189,0.15039062,-0.028015137,-0.03765869,-0.089782715,-0.03503418,0.008514404,0.07745361,-0.07043457,0.04876709,-0.026641846,0.033935547,0.0016212463,0.07696533,-0.072387695,-0.046661377,-0.018356323,0.025527954,0.011909485,-0,0.045135498,-0.060272217,-0.04144287,0.041656494,-0.038330078,0.03970337,-0.033111572,0.0014638901,0.0020942688,-0.008384705,-0.017150879,0.070129395,-0.028060913,0.046295166,0.015640259,-0.06677246,-0.0030288696,0.032592773,-0.026916504,0.06512451,-0.1328125,0.0657959,0.036132812,0.0118255615,0.015594482,-0.0011644363,0.0009937286,0.037353516,0.12286377,-0.034057617,-0.006313324,0.009437561,-0.011955261,-0.05480957,-0.09075928,-0.04727173,0.061553955,-0.03894043,0.020507812,0.011474609,-0.024337769,0.019424438,0.039886475,-0.0038986206,-0.08325195,-0.07727051,-0.05581665,0.040771484,0.005748749,0.021438599,-0.060455322,0.022018433,-0.018203735,-0.057403564,-0.06732178,0.01701355,-0.022155762,-0.022094727,0.0491333,-0.03842163,0.09234619,-0.037017822,-0.023666382,0.06890869]
4	entries/18b113d6-567e-4487-8572-0a456ca2dfce	1	\\x8e8df38d8fd76350833aa4bc1b5cbe12	[-0.07458496,0.031219482,-0.044677734,-0.055236816,-0.047821045,-0.015701294,0.16601562,0.019622803,0.017044067,-0.009292603,-0.017654419,-0.01689148,-0.008132935,-0.026992798,-0.04067993,0.0141067505,-0.0077285767,-0.03024292,-0.019973755,-0.0657959,-0.020263672,-0.014762878,-0.01727295,-0.01322937,0.053497314,-0.0063667297,-0.003698349,0.036193848,-0.00051259995,0.025772095,0.034301758,-0.025482178,0.06781006,0.058441162,-0.05709839,0.0006875992,0.020004272,0.013977051,-0.027938843,-0.029556274,-0.04208374,-0.03677368,-0.044921875,0.04949951,-0.005306244,0.0062713623,0.007774353,-0.019210815,-0.004470825,0.07891846,0.00043582916,0.01625061,0.040374756,0.010147095,0.021987915,-0.014038086,0.028533936,0.07086182,0.039733887,0.027923584,-0.004764557,-0.01335907,-0.05206299,0.072631836,0.05303955,-0.02168274,-0.04449463,-0.06866455,-0.03189087,-0.08758545,-0.008422852,0.01878357,-0.026184082,0.03262329,0.046875,-0.07635498,0.01259613,0.014656067,0.03805542,0.01146698,0.09240723,-0.019195557,-0.018707275,-0.043762207,0.035095215,0.09515381,0.012214661,-0.0049362183,0.02708435,-0.04486084,0.059631348,0.0692749,0.08703613,-0.021713257,-0.0519104,0.023284912,0.00818634,0.024719238,-0.10253906,0.19750977,-0.020339966,0.021102905,-0.019332886,-0.053497314,0.051727295,0.034210205,-0.023483276,0.06518555,-0.030395508,-0.031555176,-0.022140503,-0.027816772,-0.07312012,0.013404846,0.065979004,-0.019195557,-0.06329346,0.05117798,0.009155273,-0.03353882,-0.009124756,0.040740967,-0.007965088,0.025604248,-0.011146545,-0.011985779,0.01210022,-0,-0.0018138885,0.05291748,0.08087158,0.04135132,-0.047607422,0.052368164,-0.031402588,-0.0073432922,-0.068359375,-0.04043579,0.03125,0.045196533,-0.0021190643,0.06689453,0.07434082,0.018707275,-0.007701874,-0.023040771,-0.057556152,0.024887085,0.033325195,0.029190063,0.0022125244,0.071899414,-0.025253296,-0.025878906,-0.0018110275,0.072143555,0.11853027,0.05935669,-0.032684326,-0.013038635,-0.09906006,-0.039154053,-0.039123535,-0.038757324,0.019226074,-0.04058838,-0.039031982,0.008453369,-0.0034065247,-0.00047516823,0.018173218,-0.0074043274,-0.20471191,-0.015274048,0.062561035,0.053741455,-0.00035881996,0.0904541,-0.023117065,0.00029850006,-0.04095459,0.027008057,0.047851562,-0.06994629,-0.019195557,0.0033168793,-0.0067443848,-0.06524658,0.05871582,0.077697754,-0.009727478,0.006916046,-0.061950684,-0.09844971,0.009963989,-0.051971436,0.045013428,0.029205322,-0.039154053,0.013435364,0.10455322,0.0154953,-0.11352539,-0.030441284,-0.047576904,0.08343506,-0.046966553,0.08709717,-0.0013027191,-0.022109985,-0.018447876,-0.017807007,-0.103393555,0.010528564,-0.07611084,-0.036224365,-0.013336182,0.03677368,-0.025283813,0.0011758804,0.047698975,0.1138916,-0.08306885,0,-0.08728027,-0.011619568,-0.0211792,-0.0914917,0.05633545,-0.041870117,0.028747559,0.01222229,-0.07720947,-0.031585693,-0.0019721985,0.012565613,0.03479004,0.03591919,0.049346924,0.02835083,0.004749298,-0.051513672,-0.098083496,-0.028671265,-0.068725586,0.05380249,-0.056152344,-0.06173706,-0.008354187,-0.043762207,0.20080566,0.021408081,0.004322052,-0.027389526,0.06439209,-0.010864258,-0.09887695,-0.095214844,-0.05419922,0.058685303,-0.00818634,0.088134766,-0.036224365,-0.0022182465,0.101379395,0.10479736,-0.02810669,-0.03074646,-0.076293945,0.06842041,-0.037841797,-0.050872803,-0.0064735413,0.04208374,-0.01398468,-0.011276245,0.09875488,-0.05050659,-0.00067329407,0.007068634,0.04031372,-0.05529785,0.11199951,0.009925842,-0.058135986,-0.011833191,-0.037231445,0.056640625,-0.024108887,-0.024459839,-0.04824829,0.031677246,-0.056549072,-0.0435791,0.092163086,-0.07922363,-0.07757568,-0.0871582,0.022766113,-0.032714844,-0.08074951,-0.008224487,0.0045204163,-0.064453125,0.08685303,0.007522583,-0.007537842,0.0541687,-0.03805542,-0.08282471,0.015075684,0.0154953,-0.013557434,0.027236938,0.054473877,0.037994385,-0.10028076,-0.030899048,-0.021331787,-0,-0.0680542,-0.017959595,0.033325195,0.030303955,0.057281494,0.08258057,0.009140015,-0.05368042,0.009590149,0.030227661,0.0048217773,-0.014602661,0.024856567,-0.042144775,0.08728027,-0.04159546,-0.024154663,0.07537842,-0.0625,-0.019515991,0.057922363,0.042877197,-0.011108398,-0.011947632,0.0025119781,0.06500244,-0.017150879,0.02003479,-0.07458496,-0.0003607273,-0.0118637085,0.1328125,-0.009597778,-0.049682617,0.023162842,0.07977295,-0.07543945,-0.009346008,-0.017929077,-0.01436615,-0.0121154785,0.016052246,0.016830444,0.07849121,-0.010925293,-0.0004968643,0.060180664,-0.039398193,0.021560669,-0.02897644,-0.08001709,-0.0703125,0.042510986,0.105163574,-0.037261963,-0.024841309,0.015258789,0.024108887,-0.014350891,-0.039367676,0.00484848,0.057769775,0.018569946,0.04147339]
4	facts/e032b7e056305c695fc0	1	\\x24c264611e88c8dc18fbb87887f76186	[-0.061340332,0.0385437,-0.0073661804,-0.047180176,-0.014251709,0.05581665,0.10412598,-0.029190063,0.027313232,-0.0034255981,0.07281494,0.0012731552,-0.047973633,-0.0284729,0.052978516,-0.023162842,0.012748718,-0.021347046,-0.049316406,-0.07720947,-0.054504395,0.010307312,-0.054718018,0.019699097,0.007369995,-0.009895325,-0.038146973,0.016159058,0.029220581,-0.064453125,0.14782715,-0.028320312,0.054779053,-0.012374878,0.05090332,-0.013076782,0.016830444,-0.04837036,-0.040802002,0.04598999,-0.029022217,-0.05847168,-0.09613037,0.087768555,0.06109619,-0.013671875,0.0012283325,0.04699707,0.03894043,0.064086914,0.06161499,-0.038116455,0.0025424957,0.025482178,-0.060516357,0.023284912,0.034851074,0.0552063,-0.021072388,0.0003437996,-0.03164673,-0.019317627,-0.050628662,0.0546875,-0.09954834,0.012382507,-0.07116699,0.043426514,0.032073975,-0.013824463,0.012451172,0.042419434,0.112854004,0.017227173,0.01411438,0.024108887,0.03765869,-0.03741455,0.10223389,-0.015457153,-0.04232788,-0.031921387,0.022018433,-0.043426514,0.05908203,-0.028793335,0.010665894,-0.025512695,-0.01751709,-0.0040664673,0.02027893,0.0057907104,-0.007007599,0.009933472,-0.10131836,-0.0050468445,-0.008575439,-0.054626465,-0.076171875,0.14318848,-0.008613586,0.007965088,0.0058250427,0.06567383,0.014549255,-0.026046753,0.014183044,0.05014038,0.044952393,0.0025901794,-0.037139893,0.014556885,0.119506836,-0.011512756,-0.06689453,0.041992188,-0.038482666,0.034118652,0.10522461,-0.12817383,0.02319336,0.033233643,0.028289795,-0.09863281,-0.050811768,-0.072021484,-0.01109314,-0,-0.03463745,0.06088257,-0.034301758,0.04348755,0.01838684,0.012992859,0.039154053,0.0287323,-0.11175537,0.013290405,-0.0020618439,-0.06915283,-0.013404846,0.022491455,0.04058838,0.016723633,-0.07086182,0.04562378,0.061279297,0.06756592,0.033843994,0.01373291,0.03164673,0.0062713623,0.023406982,0.021530151,0.0006313324,-0.0018253326,0.10229492,0.060058594,-0.027877808,0.016799927,0.060302734,-0.08288574,-0.019226074,0.029388428,-0.029891968,-0.0680542,-0.0099105835,-0.07739258,0.02067566,-0.042907715,-0.06555176,0.020843506,-0.010818481,-0.0084991455,0.09100342,0.0020656586,0.049743652,0.060577393,-0.062347412,-0.02960205,-0.16589355,-0.08416748,-0.06036377,-0.10107422,0.013580322,-0.0044555664,0.061645508,-0.08898926,0.070251465,-0.05239868,-0.04437256,0.0031642914,-0.05340576,-0.038635254,0.010803223,-0.10559082,0.07897949,-0.019592285,-0.057495117,0.033569336,-0.033935547,-0.048034668,-0.041748047,0.030792236,-0.0035915375,0.006401062,0.03753662,0.020874023,0.01966858,-0.097839355,0.0826416,0.040008545,0.08666992,0.061065674,0.06048584,-0.025787354,0.028213501,-0.047302246,-0.049316406,-0.024887085,-0.020721436,-0.008926392,0.09094238,0,-0.08758545,-0.060943604,-0.052886963,0.044006348,-0.0071525574,0.057891846,-0.04208374,-0.0014591217,-0.022872925,0.013221741,-0.04849243,0.06201172,0.04751587,0.06976318,0.074523926,-0.028366089,-0.05529785,0.0033454895,0.07849121,-0.01159668,-0.06719971,0.02394104,0.057128906,0.018615723,-0.028198242,0.020309448,-0.10308838,0.012420654,-0.055358887,-0.0033512115,-0.048980713,-0.093566895,-0.097717285,0.048980713,-0.017593384,-0.02166748,0.035736084,-0.020004272,-0.018157959,0.08660889,0.028564453,-0.113342285,0.046539307,0.06652832,-0.011390686,0.0034923553,0.048950195,-0.02746582,0.040100098,0.014511108,-0.0029888153,0.012374878,-0.013084412,0.089416504,-0.009887695,0.03945923,-0.022323608,-0.051971436,0.12420654,0.023101807,0.007587433,0.0231781,-0.107543945,0.054748535,0.09503174,-0.039489746,0.05496216,0.0030326843,0.013389587,0.038604736,-0.037506104,0.012664795,0.02998352,-0.07293701,0.025604248,0.06976318,-0.008369446,0.095214844,-0.023223877,0.020996094,-0.07904053,-0.047973633,0.039794922,-0.004459381,0.07849121,-0.08911133,0.08673096,-0.0769043,-0.012268066,0.06365967,-0.0009860992,0.08117676,0.06640625,0.0007247925,0.03060913,-0,0.031555176,0.0036067963,0.017486572,-0.030441284,0.077941895,-0.068237305,0.00062036514,0.013191223,-0.036743164,0.085754395,0.015258789,0.07537842,-0.05731201,-0.04525757,-0.03475952,0.029067993,-0.00957489,0.056854248,-0.014907837,0.04876709,-0.022338867,0.031402588,0.0390625,0.024230957,-0.06414795,-0.014404297,0.061553955,0.059783936,0.034301758,0.033172607,0.0028686523,0.06021118,0.05319214,-0.092285156,-0.026397705,-0.012031555,-0.053527832,0.0060157776,0.0071372986,-0.021270752,-0.008453369,-0.052978516,-0.07470703,-0.0073013306,0.017654419,0.09954834,-0.10101318,-0.038024902,0.02229309,-0.009552002,-0.026519775,-0.037872314,0.01134491,-0.014038086,-0.008888245,-0.08703613,-0.004749298,-0.07562256,0.039978027,-0.020858765,0.053771973,-0.048034668,-0.017456055,-0.034576416]
4	facts/7cf60c071675644c7dbd	1	\\x629bbf5e80994f37e4ad15ea692300f7	[0.08728027,0.017089844,0.11065674,0.0023994446,0.06262207,0.008277893,-0.0071754456,0.00920105,-0.031234741,0.01713562,0.03326416,-0.053619385,-0.08203125,-0.055114746,-0.034576416,-0.037963867,0.039916992,-0.01828003,0.07324219,-0.05581665,-0.09869385,-0.033966064,0.05343628,-0.044952393,0.040039062,0.03741455,0.03326416,0.04647827,0.0011835098,-0.035003662,-0.032318115,0.014732361,-0.07128906,-0.02458191,0.05899048,0.07342529,0.028930664,-0.049926758,-0.028793335,0.087646484,0.01889038,0.06451416,0.0121536255,-0.02130127,-0.019195557,0.01725769,-0.029876709,-0.0022144318,0.046539307,0.025466919,0.03805542,0.01890564,-0.015823364,0.025009155,-0.01953125,0.11541748,-0.0067825317,0.101989746,0.05593872,0.013687134,0.0003221035,0.06506348,-0.035461426,0.047424316,-0.032318115,0.042236328,-0.06100464,0.06677246,0.017684937,-0.02935791,-0.062469482,-0.014259338,-0.052886963,0.016082764,0.012931824,-0.052886963,-0.035247803,-0.07531738,0.04748535,-0.0055122375,-0.046295166,0.032562256,-0.050109863,-0.012512207,0.04159546,-0.023635864,0.10107422,0.020965576,0.037597656,-0.03704834,0.15722656,-0.0039520264,-0.11804199,0.056488037,-0.05834961,-0.06262207,0.048736572,0.09643555,0.06427002,0.09881592,0.025787354,0.030044556,0.08679199,-0.010658264,-0.0748291,0.051605225,-0.052764893,-0.0013628006,0.007987976,0.004432678,-0.04714966,0.032928467,-0.027053833,-0.06744385,0.010719299,-0.04525757,-0.03225708,-0.03463745,-0.0045700073,-0.0118637085,-0.010269165,0.051849365,-0.091552734,0.0647583,-0.028167725,0.019592285,0.07354736,-0,-0.044555664,-0.0074005127,0.038635254,0.097595215,0.027938843,-0.030334473,-0.006717682,0.0070533752,-0.08685303,0.05215454,0.091674805,-0.029434204,-0.047546387,-0.113464355,0.013114929,0.009765625,0.038513184,0.033843994,0.018859863,0.03543091,0.005874634,0.030273438,-0.034820557,-0.053131104,0.015853882,-0.0018758774,-0.015716553,-0.053619385,0.040985107,-0.004108429,0.022827148,0.08013916,0.038848877,-0.015464783,-0.050201416,0.021652222,0.022949219,-0.088134766,0.0050735474,-0.08795166,0.018218994,-0.012916565,0.062805176,0.004562378,0.057739258,-0.010009766,0.066711426,-0.024139404,0.07696533,-0.047851562,-0.0050086975,-0.056274414,-0.04949951,0.10321045,-0.007865906,0.024505615,-0.0357666,0.0012331009,0.053466797,-0.0031776428,0.009803772,0.045654297,-0.039276123,0.003572464,0.05368042,-0.11102295,-0.06567383,-0.036193848,0.07531738,-0.029953003,0.0018005371,-0.02243042,0.037261963,0.033233643,0.062805176,-0.001285553,-0.1616211,0.037139893,-0.07110596,0.006477356,0.0073280334,0.006275177,-0.13269043,0.09094238,0.20910645,-0.039794922,0.038238525,-0.09020996,-0.09661865,0.05633545,0.033111572,0.0054092407,-0.009841919,-0.05368042,-0.0040016174,0,0.0048065186,-0.064575195,0.019195557,0.022338867,-0.0025787354,-0.018798828,0.027801514,0.035064697,-0.017074585,0.017700195,-0.0181427,-0.055480957,0.0647583,-0.03427124,-0.034240723,0.015487671,0.012573242,0.05029297,-0.011642456,-0.036865234,-0.0069503784,0.0022182465,-0.013633728,0.08380127,-0.02432251,0.035125732,0.027862549,-0.0069732666,-0.074401855,-0.072509766,-0.06518555,0.031188965,-0.08331299,0.04260254,-0.0446167,0.019088745,-0.016036987,0.0041542053,-0.057434082,0.0038280487,-0.072387695,-0.010803223,0.014457703,0.08312988,0.031021118,-0.020767212,-0.018997192,-0.042022705,0.050567627,-0.03677368,-0.04248047,0.06341553,-0.016326904,-0.058624268,0.021270752,0.043548584,0.050109863,-0.111206055,-0.01713562,-0.033233643,-0.022949219,0.1159668,-0.053100586,0.063964844,0.054229736,0.019363403,-0.10675049,-0.04650879,0.022262573,-0.09106445,-0.00881958,0.046142578,0.042755127,0.016571045,0.0019388199,-0.07910156,0.105407715,0.06750488,-0.032714844,-0.01210022,0.026809692,-0.014266968,0.013832092,-0.038635254,-0.012527466,0.008262634,-0.015525818,-0.13317871,-0.020568848,-0.00021839142,0.021270752,0.07507324,-0.050933838,-0.03564453,-0.013977051,-0,-0.09387207,0.0881958,0.03302002,-0.03237915,0.004131317,-0.031280518,0.06341553,0.060546875,-0.014717102,0.017105103,-0.06573486,0.060638428,0.055511475,0.029205322,0.059265137,-0.004360199,0.055236816,-0.027496338,-0.019073486,0.06286621,-0.053588867,0.09442139,-0.04837036,0.023803711,-0.06427002,0.013511658,0.09075928,0.042236328,0.04724121,-0.009216309,-0.023132324,0.06921387,-0.03869629,0.057617188,0.044769287,0.010223389,-0.08581543,-0.008071899,-0.037231445,-0.05810547,-0.044128418,-0.037597656,0.024475098,0.009307861,-0.026870728,0.00579834,0.018432617,0.011917114,0.06640625,0.025222778,0.0012102127,0.006916046,-0.060943604,-0.046936035,0.02394104,-0.056152344,-0.048309326,-0.02180481,-0.054260254,-0.03878784,0.01461792,-0.04751587,-0.09173584,0.042419434]
\.


--
-- Data for Name: entries; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.entries (uid, store_uid, actor_uid, version, entry_id, path, session_id, description, pinned, source_type, etag, create_time, update_time, content_bytes, content_chars) FROM stdin;
1	1	1	1	754ec98a-b157-4a3f-9ce5-edd8687676fc	/pets.md		Animals	t	1	3360cec60c5130d4	2026-12-31 00:11:57.015121+00	2026-12-31 00:11:57.015121+00	10	10
3	1	1	2	bf085e55-f76a-4621-b280-f83c24d36bac	/health.md		Health and fitness	f	2	4d488d652a384240	2026-12-31 00:12:00.201554+00	2026-12-31 00:12:00.201554+00	25	25
5	1	4	2	18b113d6-567e-4487-8572-0a456ca2dfce	/profile.md		Who the user is	f	2	29752eeb1cf70c14	2026-12-31 00:12:00.418782+00	2026-12-31 00:12:00.907672+00	19	19
6	1	4	5	401adf35-28b0-49bd-8345-2f24cb086c19	/notes.md			f	1	b82e804bf4e758ff	2026-12-31 00:12:00.985096+00	2026-12-31 00:12:06.704117+00	13	13
\.


--
-- Data for Name: erased_messages; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.erased_messages (actor_uid, fingerprint) FROM stdin;
2	\\x3331a070725166dd171d0583028d4523
\.


--
-- Data for Name: fact_events; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.fact_events (actor_uid, change_uid, number, event) FROM stdin;
1	1	0	{"after": {"path": "/pets.md", "text": "Keeps bees", "state": "CURRENT", "entry_id": "754ec98a-b157-4a3f-9ce5-edd8687676fc"}, "fact_id": "7be783f7f05d025bf90f"}
1	3	0	{"after": {"path": "/health.md", "text": "I am allergic to peanuts.", "state": "CURRENT", "entry_id": "bf085e55-f76a-4621-b280-f83c24d36bac", "standing": true}, "fact_id": "51aa72fcca2f60e863b4"}
1	3	1	{"after": {"path": "/profile.md", "text": "I live in Lisbon.", "state": "CURRENT", "entry_id": "8d25a9bf-080f-4235-aea1-32d269464c7a", "standing": false}, "fact_id": "a0f3deb3cd4aaa33da3e"}
4	4	0	{"after": {"path": "/profile.md", "text": "I live in Brno.", "state": "CURRENT", "entry_id": "18b113d6-567e-4487-8572-0a456ca2dfce", "standing": false}, "fact_id": "e4cc559fa8e70986b689"}
4	5	0	{"after": {"path": "/profile.md", "text": "I live in Brno.", "state": "SUPERSEDED", "end_time": "2026-12-31T00:12:00.445805Z", "entry_id": "18b113d6-567e-4487-8572-0a456ca2dfce", "standing": false, "successor_id": "7cf60c071675644c7dbd"}, "before": {"path": "/profile.md", "text": "I live in Brno.", "state": "CURRENT", "entry_id": "18b113d6-567e-4487-8572-0a456ca2dfce", "standing": false}, "fact_id": "e4cc559fa8e70986b689"}
4	5	1	{"after": {"path": "/profile.md", "text": "I moved to Utrecht.", "state": "CURRENT", "entry_id": "18b113d6-567e-4487-8572-0a456ca2dfce", "standing": false}, "fact_id": "7cf60c071675644c7dbd"}
4	6	0	{"after": {"path": "/notes.md", "text": "Is in York", "state": "CURRENT", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "expire_time": "2026-12-31T00:12:01.981072Z"}, "fact_id": "9d65d132c7ff242d191a"}
4	7	0	{"after": {"path": "/notes.md", "text": "Has a voucher", "state": "CURRENT", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "expire_time": "2999-01-01T00:00:00Z"}, "fact_id": "e032b7e056305c695fc0"}
4	8	0	{"after": {"path": "/notes.md", "text": "Is in York", "state": "EXPIRED", "end_time": "2026-12-31T00:12:01.981072Z", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "expire_time": "2026-12-31T00:12:01.981072Z"}, "before": {"path": "/notes.md", "text": "Is in York", "state": "CURRENT", "entry_id": "401adf35-28b0-49bd-8345-2f24cb086c19", "expire_time": "2026-12-31T00:12:01.981072Z"}, "fact_id": "9d65d132c7ff242d191a"}
1	9	0	{"after": {"path": "/profile.md", "text": "I live in Lisbon.", "state": "DELETED", "entry_id": "8d25a9bf-080f-4235-aea1-32d269464c7a", "standing": false}, "before": {"path": "/profile.md", "text": "I live in Lisbon.", "state": "CURRENT", "entry_id": "8d25a9bf-080f-4235-aea1-32d269464c7a", "standing": false}, "fact_id": "a0f3deb3cd4aaa33da3e"}
\.


--
-- Data for Name: facts; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.facts (store_uid, actor_uid, uid, version, change_uid, "position", stated_time, write_time, edit_time, expire_time, end_time, searched, standing, seems_standing, id, entry_id, path, state, successor_id, etag, heading, text, sources) FROM stdin;
1	1	1	1	1	1099511627776	2026-12-31 00:11:57.015121+00	2026-12-31 00:11:57.015121+00	\N	\N	\N	t	\N	f	7be783f7f05d025bf90f	754ec98a-b157-4a3f-9ce5-edd8687676fc	/pets.md	CURRENT	\N	ff7d8e81468e722f		Keeps bees	[]
1	1	3	2	3	1099511627776	2026-12-31 00:11:56.979698+00	2026-12-31 00:12:00.201554+00	\N	\N	\N	t	t	\N	51aa72fcca2f60e863b4	bf085e55-f76a-4621-b280-f83c24d36bac	/health.md	CURRENT	\N	17944dcc01211dd1		I am allergic to peanuts.	[{"quote": "I am allergic to peanuts.", "item_id": "1-2", "session": "session-stores/chats/sessions/first", "event_time": "2026-12-31T00:11:56.979698Z", "fingerprint": "VvCMGEqQnLoVtdcB60PF7A=="}]
1	4	5	2	5	1099511627776	2026-12-31 00:12:00.323036+00	2026-12-31 00:12:00.418782+00	\N	\N	2026-12-31 00:12:00.445805+00	t	f	\N	e4cc559fa8e70986b689	18b113d6-567e-4487-8572-0a456ca2dfce	/profile.md	SUPERSEDED	7cf60c071675644c7dbd	9f4cab784637ba38		I live in Brno.	[{"quote": "I live in Brno.", "item_id": "5-1", "session": "session-stores/chats/sessions/moves", "event_time": "2026-12-31T00:12:00.323036Z", "fingerprint": "E4JfKL0l3rSFyGeH8KqT2A=="}]
1	4	7	2	5	1099511627776	2026-12-31 00:12:00.445805+00	2026-12-31 00:12:00.907672+00	\N	\N	\N	t	f	\N	7cf60c071675644c7dbd	18b113d6-567e-4487-8572-0a456ca2dfce	/profile.md	CURRENT	\N	92bf1b5e4e952291		I moved to Utrecht.	[{"quote": "I moved to Utrecht.", "item_id": "5-3", "session": "session-stores/chats/sessions/moves", "event_time": "2026-12-31T00:12:00.445805Z", "fingerprint": "TdjaQ8M6qW3EFD+WkhOsJQ=="}]
1	4	9	4	7	2199023255552	2026-12-31 00:12:00.999175+00	2026-12-31 00:12:00.999175+00	\N	2999-01-01 00:00:00+00	\N	t	\N	f	e032b7e056305c695fc0	401adf35-28b0-49bd-8345-2f24cb086c19	/notes.md	CURRENT	\N	127a81130ce12095		Has a voucher	[]
1	4	8	5	8	1099511627776	2026-12-31 00:12:00.985096+00	2026-12-31 00:12:00.985096+00	\N	2026-12-31 00:12:01.981072+00	2026-12-31 00:12:01.981072+00	t	\N	f	9d65d132c7ff242d191a	401adf35-28b0-49bd-8345-2f24cb086c19	/notes.md	EXPIRED	\N	b05fafccdeac655a		Is in York	[]
1	1	4	3	9	1099511627776	2026-12-31 00:11:56.979698+00	2026-12-31 00:12:00.201554+00	\N	\N	\N	t	f	\N	a0f3deb3cd4aaa33da3e	8d25a9bf-080f-4235-aea1-32d269464c7a	/profile.md	DELETED	\N	164b7b68487c0023		I live in Lisbon.	[{"quote": "I live in Lisbon.", "item_id": "1-4", "session": "session-stores/chats/sessions/first", "event_time": "2026-12-31T00:11:56.979698Z", "fingerprint": "EQu90WyaRZf2vyXTE9aNXg=="}]
\.


--
-- Data for Name: lines; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.lines (actor_uid, "position", added_by, removed_by, entry_id, fact_id, heading, raw) FROM stdin;
1	1099511627776	1	\N	754ec98a-b157-4a3f-9ce5-edd8687676fc	7be783f7f05d025bf90f		Keeps bees
1	1099511627776	3	\N	bf085e55-f76a-4621-b280-f83c24d36bac	51aa72fcca2f60e863b4		I am allergic to peanuts.
4	1099511627776	4	5	18b113d6-567e-4487-8572-0a456ca2dfce	e4cc559fa8e70986b689		I live in Brno.
4	1099511627776	5	\N	18b113d6-567e-4487-8572-0a456ca2dfce	7cf60c071675644c7dbd		I moved to Utrecht.
4	2199023255552	7	\N	401adf35-28b0-49bd-8345-2f24cb086c19	e032b7e056305c695fc0		Has a voucher
4	1099511627776	6	8	401adf35-28b0-49bd-8345-2f24cb086c19	9d65d132c7ff242d191a		Is in York
1	1099511627776	3	9	8d25a9bf-080f-4235-aea1-32d269464c7a	a0f3deb3cd4aaa33da3e		I live in Lisbon.
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.migrations (version, apply_time) FROM stdin;
1	2026-12-31 00:11:56.210831+00
2	2026-12-31 00:11:56.210831+00
3	2026-12-31 00:11:56.210831+00
4	2026-12-31 00:11:56.210831+00
5	2026-12-31 00:11:56.210831+00
\.


--
-- Data for Name: paths_to_count; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.paths_to_count (store_uid, path_md5) FROM stdin;
\.


--
-- Data for Name: progress; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.progress (actor_uid, run, pipeline_uid, windows, entries_added, entries_updated, entries_deleted, caller_counts) FROM stdin;
2	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/1	1	1	1	0	0	\\x100222170801100018002000480150005800600068007000880100
1	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/1	1	1	2	0	0	\\x100222170801100018002000480450015800600068007000880100
4	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/2	1	1	1	0	0	\\x100222170801100018002000480250005800600068007000880100
4	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/3	1	1	0	1	0	\\x100222170801100018002000480250005800600068007000880100
\.


--
-- Data for Name: proposals; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.proposals (actor_uid, run, pipeline_uid, request, preview) FROM stdin;
4	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/4	1	\\x0a570a136d656d6f72792d73746f7265732f6e6f74657310011801223c6d656d6f72792d706970656c696e65732f35326637613731362d366436372d343634382d613861382d3165386336396165383931352f72756e732f341202626f180132060805100418064801521b100422170801100018002000480250005800600068007000880100	[]
1	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/4	1	\\x0a570a136d656d6f72792d73746f7265732f6e6f74657310011801223c6d656d6f72792d706970656c696e65732f35326637613731362d366436372d343634382d613861382d3165386336396165383931352f72756e732f341203616e6118012a8b020a88020a770a406d656d6f72792d73746f7265732f6e6f7465732f656e74726965732f33383434623432322d343037632d343935302d616336302d3837623932376335323838311203616e611a082f776f726b2e6d642a124920776f726b2061732061206e757273652e3210576f726b20616e642073747564696573128c010a124920776f726b2061732061206e757273652e125e0a2373657373696f6e2d73746f7265732f63686174732f73657373696f6e732f66697273741203312d371a124920776f726b2061732061206e757273652e220c08d6bbd6d90610d8b8e8e2022a10c45a5dc4e710edf2abbd4ffbc24b62f51a143230626131643937316133353261376465356333300032060801100618073a108d5b23ba38c50ec9abed33ba393c58664801521b1002221708011000180020004801500058006000680070008801006003	[{"run": "memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/4", "uid": null, "edits": [{"after": {"etag": "c908d8e286fbf338", "path": "/work.md", "pinned": false, "content": "I work as a nurse.", "actor_id": "ana", "entry_id": "3844b422-407c-4950-ac60-87b927c52881", "session_id": "", "create_time": "2026-12-31T00:12:06.851064Z", "description": "Work and studies", "source_type": 2, "update_time": "2026-12-31T00:12:06.851064Z"}, "before": null}], "paths": ["/work.md"], "events": [{"after": {"path": "/work.md", "text": "I work as a nurse.", "state": "CURRENT", "entry_id": "3844b422-407c-4950-ac60-87b927c52881", "standing": false}, "fact_id": "20ba1d971a352a7de5c3"}], "reverts": null, "actor_id": "ana", "reverted": false, "create_time": "2026-12-31T00:12:06.851064Z", "source_type": 2, "entries_added": 1, "entries_deleted": 0, "entries_updated": 0}]
\.


--
-- Data for Name: rejected_facts; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.rejected_facts (actor_uid, run, window_number, pipeline_uid, facts) FROM stdin;
\.


--
-- Data for Name: seen_messages; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.seen_messages (actor_uid, pipeline_uid, fingerprint, run) FROM stdin;
1	1	\\x61066878b284cc10c24a7d83d7c6cf2a	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/1
1	1	\\xacb643c8bb45d20d20b01663f4234f9e	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/1
4	1	\\xbbc8e3fcea76191969d292e4188c77b8	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/2
4	1	\\x973381bc81aab0770b6ac9d382ca3759	memory-pipelines/52f7a716-6d67-4648-a8a8-1e8c69ae8915/runs/3
\.


--
-- Data for Name: shared_paths; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.shared_paths (store_uid, path_md5, actor_count) FROM stdin;
\.


--
-- Data for Name: spent_sources; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.spent_sources (actor_uid, fingerprint, change_uid, forgotten) FROM stdin;
4	\\x13825f28bd25deb485c86787f0aa93d8	5	f
1	\\x110bbdd16c9a4597f6bf25d313d68d5e	9	t
\.


--
-- Data for Name: stores; Type: TABLE DATA; Schema: memory; Owner: -
--

COPY memory.stores (uid, store_id, display_name, description, metadata, creator_uid, creator_name, create_time, update_time) FROM stdin;
1	notes	Notes		{}	1	admin	2026-12-31 00:11:56.872658+00	2026-12-31 00:11:56.872658+00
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

COPY pipelines.backlog (pipeline_uid, actor_id, session_uid, last_seq, copied_seq, read_seq, last_activity_time, unread_since, rewound) FROM stdin;
1	erased	4	1	0	1	2026-12-31 00:11:57.011516+00	2026-12-31 00:11:57.011516+00	f
1	bo	5	6	0	4	2026-12-31 00:12:00.978456+00	2026-12-31 00:12:00.978456+00	f
1	ana	1	7	0	6	2026-12-31 00:12:06.744103+00	2026-12-31 00:12:06.744103+00	f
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
1	2026-12-31 00:11:56.72193+00
2	2026-12-31 00:11:56.72193+00
3	2026-12-31 00:11:56.72193+00
4	2026-12-31 00:11:56.72193+00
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
28	2026-12-31 00:12:06.895224+00	9	successful	0	local_actor	\N	f
29	2026-12-31 00:12:06.895224+00	10	successful	0	local_actor	\N	f
30	2026-12-31 00:12:07.109032+00	8	successful	0	steer	\N	f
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
1	52f7a716-6d67-4648-a8a8-1e8c69ae8915	1	admin	session-stores/chats	1	memory-stores/notes	1	chats to notes	{"trigger": "MANUAL_ONLY", "time_zone": "Europe/Lisbon", "max_tokens_per_run": "1000"}	1	\N	1798675916.099966:890		2026-12-31 00:11:57.041193+00	f	2026-12-31 00:11:57.041193+00	2026-12-31 00:11:57.041193+00
\.


--
-- Data for Name: run_actors; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.run_actors (run_id, actor_id, state, error, round, more_remain, sessions_read, items_read, items_unreadable, entries_added, entries_updated, entries_deleted, facts_rejected, model_calls, input_tokens, output_tokens, items_refused, items_in_other_languages, refused_items) FROM stdin;
1	erased	SUCCEEDED		1	f	1	1	0	1	0	0	0	0	0	0	0	0	[]
1	ana	SUCCEEDED		1	f	1	4	1	2	0	0	0	0	0	0	0	0	[]
2	bo	SUCCEEDED		1	f	1	2	0	1	0	0	0	0	0	0	0	0	[]
3	bo	SUCCEEDED		1	f	1	2	0	0	1	0	0	0	0	0	0	0	[]
4	bo	SKIPPED		1	f	1	2	0	0	0	0	0	0	0	0	0	0	[]
4	ana	SUCCEEDED		1	f	1	1	0	1	0	0	0	0	0	0	0	0	[]
\.


--
-- Data for Name: runs; Type: TABLE DATA; Schema: pipelines; Owner: -
--

COPY pipelines.runs (id, pipeline_uid, policy, trigger, actor_ids, from_start, dry_run, trace, state, phase, round, planned, error, notices, actors_total, actors_succeeded, actors_failed, actors_skipped, sessions_read, items_read, items_unreadable, entries_added, entries_updated, entries_deleted, facts_rejected, model_calls, input_tokens, output_tokens, create_time, end_time, only_actor, joinable, first_state, first_error, model_trouble, actors_deferred, items_refused, items_in_other_languages) FROM stdin;
1	1	{"model": "builtin", "trigger": "MANUAL_ONLY", "time_zone": "Europe/Lisbon", "max_tokens_per_run": "1000"}	MANUAL_ONLY	{}	f	f	{}	SUCCEEDED	DISTIL	1	t		{}	2	2	0	0	2	5	1	3	0	0	0	0	0	0	2026-12-31 00:11:57.045428+00	2026-12-31 00:12:00.288505+00		f	\N			0	0	0
2	1	{"model": "builtin", "trigger": "MANUAL_ONLY", "time_zone": "Europe/Lisbon", "max_tokens_per_run": "1000"}	MANUAL_ONLY	{bo}	f	f	{}	SUCCEEDED	DISTIL	1	t		{}	1	1	0	0	1	2	0	1	0	0	0	0	0	0	2026-12-31 00:12:00.326499+00	2026-12-31 00:12:00.435767+00	bo	f	\N			0	0	0
3	1	{"model": "builtin", "trigger": "MANUAL_ONLY", "time_zone": "Europe/Lisbon", "max_tokens_per_run": "1000"}	MANUAL_ONLY	{bo}	f	f	{}	SUCCEEDED	DISTIL	1	t		{}	1	1	0	0	1	2	0	0	1	0	0	0	0	0	2026-12-31 00:12:00.448243+00	2026-12-31 00:12:00.93232+00	bo	f	\N			0	0	0
4	1	{"model": "builtin", "trigger": "MANUAL_ONLY", "time_zone": "Europe/Lisbon", "max_tokens_per_run": "1000"}	MANUAL_ONLY	{}	f	t	{}	SUCCEEDED	DISTIL	1	t		{}	2	1	0	1	2	3	0	1	0	0	0	0	0	0	2026-12-31 00:12:06.746815+00	2026-12-31 00:12:06.916966+00		f	\N			0	0	0
\.


--
-- Data for Name: embedders; Type: TABLE DATA; Schema: recall; Owner: -
--

COPY recall.embedders (key, name, start_time, use_time) FROM stdin;
-8767237968905112796	onnx 759c3cd2b7fe7e93 mean 384	2026-12-31 00:11:56.715959+00	2026-12-31 00:11:56.715959+00
\.


--
-- Data for Name: messages; Type: TABLE DATA; Schema: recall; Owner: -
--

COPY recall.messages (store_uid, session_uid, seq, "position", create_time, first_seen_time, said_time, embedder, due_time, claim_end_time, part, from_user, item_id, fingerprint, sentences, passage_starts, pasted, vectors) FROM stdin;
1	1	2	0	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	-8767237968905112796	2026-12-31 00:12:26.979698+00	1970-01-01 00:00:00+00	0	t	1-2	\\x61066878b284cc10c24a7d83d7c6cf2a	{"I am allergic to peanuts."}	{0}	{}	\\x95205c143327f128cb19d2263f28f22d64a99c281ba8f9a42aa2b1adc72ab024872dcb29ba0952ad4c210125a52396ace6a9172c2d1afbabeba11eaaa3a8d9a88ba8909763a591a66fad21ab5f2928222b2efb2adf1d72ae12ad7fa66ca2162ab2287422b2211527e42532aa21207fa836aa14ac9c9d2222bba5e6ada5a5fda3739407a99daa9429e82d49238da8eea2db90de2e8b274ba4482a93a6262d172932a97faa922a0c219e19a92903a86230fda58ba486260fac072c922fa09d03a42f2ac6a8aea94328be128bac57206ca9039fe8a28ba848ab9d1d51202b2af829c71cdd9d75af072b6e2f82a9452a79a1c22d35a8b0278c22a72886a134a200807faa0128fc2c0aa2209d282c89a782ab702bc7a88b9f2617ceaaa99e4dad1727bfad11244f27c7a1a1aa9aa030acc72c09ac3124f724faaac21e5ea7192ff324daa5d023fea6d528b39d7b29a7ac8ca4d9281eabc6a5d4a7272c2fa566a213a979a26ea0fa2b35a14f27e21caf1970ad9f2b54a435a07b2dc51f0f0f59212f28d9ac3b2547aa0025d7a44f2a2e2da3a7ca2c732422ad2da9e1a7f62e16acc22810305c297e272d2a991ca7a47faf909f472c88a66e29262c9eab482360b000005ba4ddaa9d28022c6024f3aaac2e3330712bd08c552851a51e2c12a615248d2e16a34c31d1aa0ea669b059292827ce2d9f28021c5326d8a996a6f1a66e29c3aa77a923ab3aa0dbac6e9d91a53fa2d6a7d0aed3a0142fe12d94269fa2bca19eaa75b03e2e6dabd71e3d227dab0b211523261d829fe6297825b7ab2da210a9e3a04a2c0a25a5a7daa8e929d5a1ea2c53191aab1faa9a2b0025d725d0302ca7d2a8bfad7ca85c20f52c82ac3e2ad2a65828a416ed2ca2acf9a9b3a4892619220080c729b7ab4ea95529e8a815293da8ff154a184ba064a47d2c2fa7ed29012446ac349a2c28e4a62b2c40b0362ca0280e22fc23c5941214c828dd2f5ca8779ed5201fa204abcfad0daae12bfca84025e0213ba6f9241b29fc9b54adf2ac25ab3829e31d7d25bdaba325a9a459ab4fac5b24aca5a8a54a2aeba8e92dbda80fa6692c
1	3	3	2	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	-8767237968905112796	2026-12-31 00:12:26.979698+00	1970-01-01 00:00:00+00	0	t	3-3	\\xc1e1e1f2beaf3a11a7ce205e58fca0b4	{"I live in Lisbon."}	{0}	{}	\\xe72b159a202d6b25009c742185ac5b814d246c9b242a82b065afeca703a80ca7502695a594a027285ca3eba26fadf3288da62628c92a1b24fb9e21246e28aea857a1e92cf0a732ab122c08abd82a5c30c82a8721d2aa2d25542876283829ac246f29142bb1252a98b39d622990a619a7e48fb72f2527022cd62d8d24b9afae2a66a6cc1e86ac362f8f25c0aaccaaa1a6502d852a9d2a062c852a30a8702c911cd7a795a5d6ac76aa572ea1aaa12dad2c862a84272d24e32cd3ac211d38a9c0a59f94e82c1aab3c2f02a9412ccc2a182c2eab102cbbab3f1c9a211ca174abf7a437a9a4a5e025e12c0e2686aa3a2e61a31ca58821b7a514299a272eaae526008048a87324391f742c1322531c37ad421d7daa1425b2272aa849ad34a60e27fc2d0f2b862042ac6c263ea8ccaf97a8a61f5194dd2800aa3cb03f2e6c1e1b25712d891ee39ea0a951288fa60ca7eca4de2423a277a634266b1f6f2c5eaaa22b76a88c2ea9acbcadd5ae5aad752c39284aa08aacec18552a2ca8c3a78f27e6a4f32c7227eca4eba5122aec2d06ac9b19cb22942cf59edeaea027159c982437a9fb2709aa8aa494a4b721db300a2db42410a09caa9928faace62580a190ada8a70000f02319af1224e0a1a41c8f29a5aa242a21a3a927e8ac8aae2b2d429f8c2a8ea44aa2799a4225cbaa95a0be2934a94a2df81eddadd0a8392acda95ea326a884a553ab641fb6aa1d2dc5a56d24c42ba02cdca8d4ac3aa8292945a39d28cd9dfea1ac2569acda2dafa006afeea8eba86e2ac72a5eae27ae15a4159cf02800add5a48ca418a1cfad6b25e621a22ad32a9dac4b9e239d90aad7a6592c6b2f6e2a132369a92ea6a628d219f22a07a5e0a938ad808dcf2c6ba8a529b7a4f1aacfaa0080712a4425a52c682b9c2587034c1abb2bcda9a9a60ca90f0bcaa1adaa8c2a16a8782d1d29b4a47e2c67acfc2cd3a183aa88a4de172b2aaa295eadb2210b21572bc92997a9d72366a4a7a9d2a828ae4aac219c6baa70a330aa6f241b27582587ac0b22f627b4a7c629062c7328aa24e8a3a7282cab7d2944267f2b4ba08fabcda4
1	3	1	0	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	-8767237968905112796	2026-12-31 00:12:26.979698+00	1970-01-01 00:00:00+00	0	t	3-1	\\xa20954b4e08bb88ff126a88895ae9b4d	{"I am allergic to peanuts."}	{0}	{}	\\x95205c143327f128cb19d2263f28f22d64a99c281ba8f9a42aa2b1adc72ab024872dcb29ba0952ad4c210125a52396ace6a9172c2d1afbabeba11eaaa3a8d9a88ba8909763a591a66fad21ab5f2928222b2efb2adf1d72ae12ad7fa66ca2162ab2287422b2211527e42532aa21207fa836aa14ac9c9d2222bba5e6ada5a5fda3739407a99daa9429e82d49238da8eea2db90de2e8b274ba4482a93a6262d172932a97faa922a0c219e19a92903a86230fda58ba486260fac072c922fa09d03a42f2ac6a8aea94328be128bac57206ca9039fe8a28ba848ab9d1d51202b2af829c71cdd9d75af072b6e2f82a9452a79a1c22d35a8b0278c22a72886a134a200807faa0128fc2c0aa2209d282c89a782ab702bc7a88b9f2617ceaaa99e4dad1727bfad11244f27c7a1a1aa9aa030acc72c09ac3124f724faaac21e5ea7192ff324daa5d023fea6d528b39d7b29a7ac8ca4d9281eabc6a5d4a7272c2fa566a213a979a26ea0fa2b35a14f27e21caf1970ad9f2b54a435a07b2dc51f0f0f59212f28d9ac3b2547aa0025d7a44f2a2e2da3a7ca2c732422ad2da9e1a7f62e16acc22810305c297e272d2a991ca7a47faf909f472c88a66e29262c9eab482360b000005ba4ddaa9d28022c6024f3aaac2e3330712bd08c552851a51e2c12a615248d2e16a34c31d1aa0ea669b059292827ce2d9f28021c5326d8a996a6f1a66e29c3aa77a923ab3aa0dbac6e9d91a53fa2d6a7d0aed3a0142fe12d94269fa2bca19eaa75b03e2e6dabd71e3d227dab0b211523261d829fe6297825b7ab2da210a9e3a04a2c0a25a5a7daa8e929d5a1ea2c53191aab1faa9a2b0025d725d0302ca7d2a8bfad7ca85c20f52c82ac3e2ad2a65828a416ed2ca2acf9a9b3a4892619220080c729b7ab4ea95529e8a815293da8ff154a184ba064a47d2c2fa7ed29012446ac349a2c28e4a62b2c40b0362ca0280e22fc23c5941214c828dd2f5ca8779ed5201fa204abcfad0daae12bfca84025e0213ba6f9241b29fc9b54adf2ac25ab3829e31d7d25bdaba325a9a459ab4fac5b24aca5a8a54a2aeba8e92dbda80fa6692c
1	5	5	0	2026-12-31 00:12:00.978456+00	2026-12-31 00:12:00.445805+00	2026-12-31 00:12:00.445805+00	-8767237968905112796	2026-12-31 00:12:30.978456+00	1970-01-01 00:00:00+00	0	t	5-5	\\x973381bc81aab0770b6ac9d382ca3759	{"I moved to Utrecht."}	{0}	{}	\\x962d6024152fea18022c3d20599fb620ffa763244228ddaa40ad0eab6da8dca81c29aea4b02c25ab51ae59a8d72ac1a92029ca284228f329d9147ba823a88b2390ac4ba68d2bb32c682764aa5fa79c2dd624212c392274a5eaa46b24a6a78998f5298526df28d7240da4672600a5632ff29e872e292b0223470d2a2c8aa8122a23a86829cfab462c872484a7ffab4da3c5aa1e249f22c5aa83a8d2ac142aa59deda92b286aaa68a253290da6782e5e25d028bea808310c9c8eaf3b2b78ab02ac3d2a2c2e1d2c532e9a26b1278e2d75a1caac9b2ac1aa959517208a1c09aa3728eda651ac7d21cba921a86fa8ae9c13a242a1a32adcad252c36a70425b52c0080b4a9949ff2283f2e2727c4a7e19e391f8fadad2ade2d89a716aa43afb7220021ee285528d4248928041ec02775a8cdaa0f24af9706a4ddaa3f29359cd825212df928eba36daa8b25e025a4ad321da1adaa249da2052cac1c642b20a1452c2ea6ed2c20aa219d34ab56aa9b2e07a0462694a80d15d82a829a0521d82907a9511bdf2a1baf34aca2a8d22caba76017bea5c5284128052c44952cb1c1288daca21e811f6d1e3fb0d22db13218a9e528c6ad2fae362b3d288a1d0aa1dfaa199c0000ec1c22acea24b8254899d0a41e277d285fa48824a5a41aab252c63a862a8ee237022702af6a1b8a81e9f8b18fba25d2d3aa67f282227249fc3aca4ac2cacfc2755ad7429b6a9e3241ba4411c5aabd71ba2ac88a16723522df12751a5dda461a9792ab5a870a90f2c2ea481ab722593296a2a1eaf63a441a8e0a56c2fccaa182cf12af524d5aef4a9b325d4ad84a0e82979293e24f11710adbf2e522c30a832a2dd264ea31523f2a86aa23b20f3a343b044a5288b7225ce2c85aa90a828a3008002aea52d3a2825a83b1c01a80f2cc02b89a3612435acc32b1b2b7a27962b779c122b0aa7e2a4062cdcaa0b2e31aa18261daceb22cf2d68290c2ab8a0eca56e2cf4a8602bbb293c217ead22a0c4a870aba6a9d0a84426c420e1a6f01db8241a22402c7526f514151fcdab02aa212630ab2faa95a5f2aaf7a87c2315aadfad6e29
1	5	6	1	2026-12-31 00:12:00.978456+00	2026-12-31 00:12:00.445805+00	2026-12-31 00:12:00.445805+00	-8767237968905112796	2026-12-31 00:12:00.978456+00	1970-01-01 00:00:00+00	0	f	5-6	\\xd59970a534a03147dc7665cd5841497b	{"I will send your refund on Friday."}	{0}	{}	\\x2facfea5132cf2aa1c2b21a9c729ba2645ae20a5f3171094a992d8a57ea98aa8b4a45f8b26a9de2ad30f0520caa159a8f425d32c22a944a775ad85aaf8abfa18e4abc0a7cc26ed1f3aa481a9db94dca58aabf226bd24bc2cf52a43251c2af326e52dbe2c3ba7b3aae8a8fe2bd3a7d92a1b2bd52538a305ad51264fa84aab85266fa4ef2ae4aa35a464ac57a5a824d4247e2b4026e21f862f249dc31b57990c2f7eadfeac469e472a822743ad7c2c262bf09200a75129e8a8d02a93abe3ac9a9609a3eeab6ea4262a162b952674a952a4a528f4a6fdaa4b2e2424bbaf1d9ce1293fa2c72855a3be2aaba63d1ebe2ca0ad3428d92fe49c02a992aa64ad0726008047af702da42594ac152c74ac8aa1471931acec134fab252400a1ea1b97b115297ba3bd26d7ac631b86a30d9026a6e1aa0c2775a658a97ba08e2b2c24c6a7fa26d129202811a5c2296e1d0eaae3ac30a9132b0caa50a678abcc2807a77c2f1024702d26abefa6292dc52af92abba984187526c39a45286329472dceaae59ec09a73b188aa2c251ba771151b21bd2beb2cb82a81a07e20b42829a907a6879affa385a48ea7c4ad99278a2877253927931d08a22aa812aa1122cb2971a5b02c0000eaa1c6ac6ba8c22a0da433a254245f30c4286428a5a9b6a0e8240fa4712793ab0128c2a04a25571d62a43328d82ab727a4185d2b7b2cff24482520a4c02417abf9b0402bb92ebdadb1a71e1c572354a40b22972a8429cf2bf7230b24472935b0202b82232dabb6253f29521d6722a824712fa7ac78a1c127a6ac2f25dcac3a2ce52a54aa6128a8a8e62f2e27c9a5cba03a1c181ee72c602bb1296d260e28022a4530e5a9912841a869a0afaee72a6f281e25d42971adec256b2ca615ae270080e628039cf430b22d6b1f16a48225492551ae24a86329369f39a2d3a28e27b2a86a123da64f2a8e2293a89524d32962a957a2eb2a2027ea302d291d214fa8712da1a20eaaf3af0ab0151df6a5d32973289c22baa944a10cac46227da419a705ab45252329d41f54a58a285323932842a55190b91e8fa718234c286fa927b058ab
1	3	2	1	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	-8767237968905112796	2026-12-31 00:11:56.979698+00	1970-01-01 00:00:00+00	0	f	3-2	\\x3c2d8e70d967a9eeb0a7fa4063d8762f	{Noted.}	{0}	{}	\\xe6a91023bda9b7a3aa2800a72da97d184faf85a4df21cc2c3a2cf329f32505acc22d88aece28b61d9b1e302c482e24a89c277bacffa4d82e699b78a9d6a8252f88a7151e96a958a0b01d271f2818d8a0c027312806a9ba2b03a9eda874134ca860295d20cfa69fa518ab1ba07329ffa65ea8b4a9cb24d728f88cf0a5ffadac2d40b05f25af2ca2a6faae6ba503a56c9f2fa2519de5923d268c1ba9a8432a2ea12ca9eb2e1aadd1270427eaa9472db9aa22a7ac1d16a5aaa6942be71af42256abb826d4a2e8adf12cba284d2a70abb7a603ab21aa20a8e7a0659cd5aa66a4bea795a006283c26cf29192aeb29cd1e2b2a1821af1c7a26bda8831b16b1372d008015a76f25fcac73a06d2d6fa810a7782a57a826a9f5298cad83ae2ea8f4a89ba078a8dd2c8b2ae52b1022fda3d3ac01a9b6a56eac3529fd24931e7e256da7192cda0feba51398ea2c29281caead2a662c0da80ca8d3a949a40b25422c982ce128e2a6a7a57fa6c42805abc5a45cab04a88b2b9aab5a12032adca6a426b8a3e7a858aafba0c6a21f1a30a59c9c1e2179262732a12da4aa0fad15ab15266b20a826589f98a907a43029d026da2c832d5eaf1bab3f28a4ac7c2b8e26d32b78b1000027a6dfa96522bc2b80231a20359e23a9f9a9339437a97dace921d9a5092344201b2ca4a35f200f27ff27e09990a67929a0ad4f2d042523a02c22e1228a2a02ab85b0779e29a5412af22c872aeeabfd27b72baf19f029462c9b9d9725362c69aea3aa192cbcb06e2419248da562a4c9a4812b24aa6a9cd91c2a148ea77da5eb22b526fba6f9a3392ad799ea25ab2faca9a999d7abb42484ad782a5225d824529b832a65aaa9a48c2b452c2fa8d026bb26c7a5162c42abeca3bd2df92670a90080cda88a2a151d5b226828bc2da7a8942adaa4282c472973a20f2c3a26312b239c9b9b2828a3ac4ea9d0ab4c2ff09b3baa21a96916152a692c9f2e23203e9f41172c1c03ae793083262aa873ac16898f1448a41e2e9f291225c22df824d49eb028bd24afa81425f126511f0e2a832f2b2cf6264b22e22c6b2db92c1dae0622a72a
1	4	1	0	2026-12-31 00:11:57.011516+00	2026-12-31 00:11:57.011516+00	2026-12-31 00:11:57.011516+00	-8767237968905112796	2026-12-31 00:12:27.011516+00	1970-01-01 00:00:00+00	0	t	4-1	\\x3331a070725166dd171d0583028d4523	{"I always prefer email over phone calls."}	{0}	{}	\\x0bad94a5d92d1624402430ad2315532cf32faa2165adbf2e50ae3c9ff72c0d9cc22b34ac3aa215285ea947a72d291ea97b29e6ad5bac2e1b4497cb2aeea316304b2aea247bae452cac25e22ca4ad87a535acf6250329a0a575aa4ba87ea5d01efd24d5102f2814a65e26312a82a47c26c8a9cc23c4a19a2375ab382ae2adb3a634ab409af519222a3b21bb2078ac4b2be9a4652d7828e61efda3d5a90fa5913012a9e4193a229da85b2dd12583a128188a29a6a591aadd2331acd728f9ab522a17a907a10bad302ce025b72524a3892cea27b02018ad06261427e6aa402385aa1022aeabe61f2ba61ea1ab2adc3049a08da6949feba310a028aa53aba72c008061211326d02e422c0aa4b3a43c2a8229a51d72aad8a7da29d62beba5c023c6a8afaa052b62171fa3782695ae5c28ba2e4a31b5adee2c6324bd280b24779e5cac0ea8cc2ab327612e8616c2a557a83da10aa86e2b83a3e32d5026282cb523121ce82c69a69520e626859b2c2c25ac0ea6622e82aa83256c25f3a9032a00251bab171e67ab4aaa4ca2c226e2ace5a2b82af1a4ed2a60add3a5519e0da83f247529792d291e4cab28203b2db82347aa75a955ab6e2dadaedbaa9d26522556ac0000862932b041263b2dadab9e9f782920a2e610c0108dab512dfda9a6299d2cb8a9462746a8eca82d9bf8a92f25cd23ca2cf9aa37a3b9a7f7284b2837a874a99914d6a6b32c2daccd1da29ccf27762d77294d2a1129bf29e1225ca62ea46ba2002695abe72649a44b2392224e28e1a7db219e2b25a73ba9559507aceda8772960aaaa254224c4a829ab5829882603a036adf6aacfa9da96a92683a3652861ae2c29caa43aaa4428562856a50a2df51e2cac3d2b2ead182556a0541f43aad6a50080ea2286a87e3050a7929c65a5382b6828dba3deac422371a25ba6a42d822c4fa50230d5aec7a8fe2e57a35fa31baacb20e02b9da2759a1e2d991cd0a905a820a788abb82bd19943adb92855b1691babaac521b9a7e1a8ec249a28892c4f2b10af669fa41f0721b5a5a62c9025dc29dcaa631ffda8892c6f2c42a5ec2714aefa22
1	1	3	1	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	-8767237968905112796	2026-12-31 00:11:56.979698+00	1970-01-01 00:00:00+00	0	f	1-3	\\xc7b72c241efa8bd06d396fb33d7c3de4	{Noted.}	{0}	{}	\\xe6a91023bda9b7a3aa2800a72da97d184faf85a4df21cc2c3a2cf329f32505acc22d88aece28b61d9b1e302c482e24a89c277bacffa4d82e699b78a9d6a8252f88a7151e96a958a0b01d271f2818d8a0c027312806a9ba2b03a9eda874134ca860295d20cfa69fa518ab1ba07329ffa65ea8b4a9cb24d728f88cf0a5ffadac2d40b05f25af2ca2a6faae6ba503a56c9f2fa2519de5923d268c1ba9a8432a2ea12ca9eb2e1aadd1270427eaa9472db9aa22a7ac1d16a5aaa6942be71af42256abb826d4a2e8adf12cba284d2a70abb7a603ab21aa20a8e7a0659cd5aa66a4bea795a006283c26cf29192aeb29cd1e2b2a1821af1c7a26bda8831b16b1372d008015a76f25fcac73a06d2d6fa810a7782a57a826a9f5298cad83ae2ea8f4a89ba078a8dd2c8b2ae52b1022fda3d3ac01a9b6a56eac3529fd24931e7e256da7192cda0feba51398ea2c29281caead2a662c0da80ca8d3a949a40b25422c982ce128e2a6a7a57fa6c42805abc5a45cab04a88b2b9aab5a12032adca6a426b8a3e7a858aafba0c6a21f1a30a59c9c1e2179262732a12da4aa0fad15ab15266b20a826589f98a907a43029d026da2c832d5eaf1bab3f28a4ac7c2b8e26d32b78b1000027a6dfa96522bc2b80231a20359e23a9f9a9339437a97dace921d9a5092344201b2ca4a35f200f27ff27e09990a67929a0ad4f2d042523a02c22e1228a2a02ab85b0779e29a5412af22c872aeeabfd27b72baf19f029462c9b9d9725362c69aea3aa192cbcb06e2419248da562a4c9a4812b24aa6a9cd91c2a148ea77da5eb22b526fba6f9a3392ad799ea25ab2faca9a999d7abb42484ad782a5225d824529b832a65aaa9a48c2b452c2fa8d026bb26c7a5162c42abeca3bd2df92670a90080cda88a2a151d5b226828bc2da7a8942adaa4282c472973a20f2c3a26312b239c9b9b2828a3ac4ea9d0ab4c2ff09b3baa21a96916152a692c9f2e23203e9f41172c1c03ae793083262aa873ac16898f1448a41e2e9f291225c22df824d49eb028bd24afa81425f126511f0e2a832f2b2cf6264b22e22c6b2db92c1dae0622a72a
1	1	4	2	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	2026-12-31 00:11:56.979698+00	-8767237968905112796	2026-12-31 00:12:26.979698+00	1970-01-01 00:00:00+00	0	t	1-4	\\xacb643c8bb45d20d20b01663f4234f9e	{"I live in Lisbon."}	{0}	{}	\\xe72b159a202d6b25009c742185ac5b814d246c9b242a82b065afeca703a80ca7502695a594a027285ca3eba26fadf3288da62628c92a1b24fb9e21246e28aea857a1e92cf0a732ab122c08abd82a5c30c82a8721d2aa2d25542876283829ac246f29142bb1252a98b39d622990a619a7e48fb72f2527022cd62d8d24b9afae2a66a6cc1e86ac362f8f25c0aaccaaa1a6502d852a9d2a062c852a30a8702c911cd7a795a5d6ac76aa572ea1aaa12dad2c862a84272d24e32cd3ac211d38a9c0a59f94e82c1aab3c2f02a9412ccc2a182c2eab102cbbab3f1c9a211ca174abf7a437a9a4a5e025e12c0e2686aa3a2e61a31ca58821b7a514299a272eaae526008048a87324391f742c1322531c37ad421d7daa1425b2272aa849ad34a60e27fc2d0f2b862042ac6c263ea8ccaf97a8a61f5194dd2800aa3cb03f2e6c1e1b25712d891ee39ea0a951288fa60ca7eca4de2423a277a634266b1f6f2c5eaaa22b76a88c2ea9acbcadd5ae5aad752c39284aa08aacec18552a2ca8c3a78f27e6a4f32c7227eca4eba5122aec2d06ac9b19cb22942cf59edeaea027159c982437a9fb2709aa8aa494a4b721db300a2db42410a09caa9928faace62580a190ada8a70000f02319af1224e0a1a41c8f29a5aa242a21a3a927e8ac8aae2b2d429f8c2a8ea44aa2799a4225cbaa95a0be2934a94a2df81eddadd0a8392acda95ea326a884a553ab641fb6aa1d2dc5a56d24c42ba02cdca8d4ac3aa8292945a39d28cd9dfea1ac2569acda2dafa006afeea8eba86e2ac72a5eae27ae15a4159cf02800add5a48ca418a1cfad6b25e621a22ad32a9dac4b9e239d90aad7a6592c6b2f6e2a132369a92ea6a628d219f22a07a5e0a938ad808dcf2c6ba8a529b7a4f1aacfaa0080712a4425a52c682b9c2587034c1abb2bcda9a9a60ca90f0bcaa1adaa8c2a16a8782d1d29b4a47e2c67acfc2cd3a183aa88a4de172b2aaa295eadb2210b21572bc92997a9d72366a4a7a9d2a828ae4aac219c6baa70a330aa6f241b27582587ac0b22f627b4a7c629062c7328aa24e8a3a7282cab7d2944267f2b4ba08fabcda4
1	1	7	4	2026-12-31 00:12:06.744103+00	2026-12-31 00:12:06.744103+00	2026-12-31 00:12:06.744103+00	-8767237968905112796	2026-12-31 00:12:36.744103+00	1970-01-01 00:00:00+00	0	t	1-7	\\x8d5b23ba38c50ec9abed33ba393c5866	{"I work as a nurse."}	{0}	{}	\\xdfa9f3207319c0294c9f5ba627283f1e7c2420aadfae382cb5ac732df3a739aa739ab72988221fa2a0a8b72a371ea7246f2d9426451e3e259423c4a1c4acc2ac20858f25f8a5cc248c1635281525a627132c36a1b42c15271925fda78b2be025402766258ca60fa8fba16a2c20297ba9a22143a5d6aaa123b4a84a27e5a1a02d882cc128d4aca5280ea5b6a934ab9ba96e26252fc3287da4802ee0a6c82c478f171d68a82c24c02822285bab8c2b172e36265faa172b051befa97c2124a882a59ba0d029ae253c2d5ba4d4a3ac2a672adca3c61c58a254a89aa7cea3faaab32d68ac612545aad128921dd2a6aaa1ce2cda1cf52c3ead291c97a3dea3112800809b9f20263030f22ded2e2724f2aa659b082c0e2c33a81e2d979ceca5ddaca42c0aab072c59aa662caca773a982add02fffa82324dca8b3aa2a2e862490266aa41ca8edad83abe1aa51aa32ab0c9c12a4ad9ddf9c602d692a4b2b818018297da43ba60620fea5bbacbda88da81b2b39a2c1252ba6fb259a2937987ba1cfaacd297d1b392af3a67d26593174abb7a98c2450a9a6aa93ac64289e181fadfea450ac1a29e2211c25862d7f305424a0acb2a5b1286ea2a0aa2a26722981aa14ac0000e3a8dba55aa83f285423b5ad551e5f237321452f2f209ba389a12e27c1a8c2a068a8dfa3e6a984a56bad342a0729a62d0d2a222905a836237ea512a869a82c9a69aca7aa78ac051d70a6c9ac3926c3abef2d09aa5f94182c02a5d7aca720caa715a46ea957abcfab89aa3ba891a69aa92c283daf75a50d25382a379068acf12e839a34ae5a1ee197f69e2327df2cd1287d934c15b9abc2ad6c2b47a9b6a93f2768b01ab0e429a59ed3ac909fb82606a4f69ca0aa20ac30a7eca0fca60a210080f7a7e52ba32cecac0fa2a9aa67aad98a5e2ac0a9d2251dabcc2cf8aca832ce29f52f902698a8fca0229f012b51aae0281619b9289020342fc8aac92e6c26d62d561b6520cea7adaac32fdfaf592983a936a068270ba4142183a8361d8a2657260425729eab2d04a77e2c891145a4e118881444a856aca8aac02be7a5fa190ea7
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: recall; Owner: -
--

COPY recall.migrations (version, apply_time) FROM stdin;
1	2026-12-31 00:11:56.66987+00
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: recall; Owner: -
--

COPY recall.sessions (store_uid, session_uid, actor_id, name, read_seq, read_create_time, read_count, removed_count, stamp, due_time, unread_count, claim_end_time) FROM stdin;
1	3	ana	session-stores/chats/sessions/f	4	2026-12-31 00:11:56.984995+00	4	0	2475793307414057415	\N	0	1970-01-01 00:00:00+00
1	4	erased	session-stores/chats/sessions/gone	1	2026-12-31 00:11:57.011516+00	1	0	-1148238630057216933	\N	0	1970-01-01 00:00:00+00
1	5	bo	session-stores/chats/sessions/moves	6	2026-12-31 00:12:00.978456+00	2	4	8325553476199955355	\N	0	1970-01-01 00:00:00+00
1	1	ana	session-stores/chats/sessions/first	7	2026-12-31 00:12:06.744103+00	5	2	1570045702659462809	\N	0	1970-01-01 00:00:00+00
\.


--
-- Data for Name: stores; Type: TABLE DATA; Schema: recall; Owner: -
--

COPY recall.stores (store_uid, name, enable_time, feed_cursor, feed_page_token, dropped) FROM stdin;
1	session-stores/chats	2026-12-31 00:11:56.869061+00	1798675916.099966:908		f
\.


--
-- Data for Name: append_receipts; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.append_receipts (session_uid, revision, first_seq, create_time, stored_count, request_id, kept) FROM stdin;
1	6	6	2026-12-31 00:11:56.988562+00	1	r	\N
\.


--
-- Data for Name: cleared_items; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.cleared_items (session_uid, "position", hash, create_time) FROM stdin;
\.


--
-- Data for Name: items; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.items (session_uid, seq, "position", create_time, event_time, dedupe_key, data) FROM stdin;
1	2	0	2026-12-31 00:11:56.979698+00	\N	\N	{"role": "user", "content": "I am allergic to peanuts."}
1	3	1	2026-12-31 00:11:56.979698+00	\N	\N	{"role": "assistant", "content": "Noted."}
1	4	2	2026-12-31 00:11:56.979698+00	\N	\N	{"role": "user", "content": "I live in Lisbon."}
1	5	3	2026-12-31 00:11:56.984995+00	2024-03-10 12:00:00+00	odd	{"z":1.0,"a":["\\u0000\\ud83d",123456789012345678901234567890]}
3	1	0	2026-12-31 00:11:56.979698+00	\N	\N	{"role": "user", "content": "I am allergic to peanuts."}
3	2	1	2026-12-31 00:11:56.979698+00	\N	\N	{"role": "assistant", "content": "Noted."}
3	3	2	2026-12-31 00:11:56.979698+00	\N	\N	{"role": "user", "content": "I live in Lisbon."}
3	4	3	2026-12-31 00:11:56.984995+00	2024-03-10 12:00:00+00	odd	{"z":1.0,"a":["\\u0000\\ud83d",123456789012345678901234567890]}
4	1	0	2026-12-31 00:11:57.011516+00	\N	\N	{"role": "user", "content": "I always prefer email over phone calls."}
5	5	0	2026-12-31 00:12:00.978456+00	\N	\N	{"role": "user", "content": "I moved to Utrecht."}
5	6	1	2026-12-31 00:12:00.978456+00	\N	\N	{"role": "assistant", "content": "I will send your refund on Friday."}
1	7	4	2026-12-31 00:12:06.744103+00	\N	\N	{"role": "user", "content": "I work as a nurse."}
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.migrations (version, apply_time) FROM stdin;
1	2026-12-31 00:11:56.169084+00
2	2026-12-31 00:11:56.169084+00
3	2026-12-31 00:11:56.169084+00
4	2026-12-31 00:11:56.169084+00
5	2026-12-31 00:11:56.169084+00
\.


--
-- Data for Name: pop_receipts; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.pop_receipts (session_uid, pop_time, request_id, seq, create_time, event_time, dedupe_key, data) FROM stdin;
1	2026-12-31 00:11:56.991759+00	r	6	2026-12-31 00:11:56.988562+00	\N	\N	"popped"
\.


--
-- Data for Name: removals; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.removals (uid, store_uid, session_uid, whole_session) FROM stdin;
\.


--
-- Data for Name: removed_messages; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.removed_messages (store_uid, session_uid, seq, digest, trim_seq, first_position, first_seen_time, event_time, copied, message_id) FROM stdin;
1	5	1	3003080855554733728	4	0	2026-12-31 00:12:00.323036+00	\N	f	
1	5	2	-2228630643485744080	4	1	2026-12-31 00:12:00.323036+00	\N	f	
1	5	3	7592209868345136593	4	2	2026-12-31 00:12:00.445805+00	\N	f	
1	5	4	-2228630643485744080	4	3	2026-12-31 00:12:00.445805+00	\N	f	
\.


--
-- Data for Name: replays; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.replays (store_uid, session_uid, seq, removed_seq, first_position, first_seen_time, event_time, copied, message_id) FROM stdin;
1	5	5	3	2	2026-12-31 00:12:00.445805+00	\N	f	\N
1	5	6	4	3	2026-12-31 00:12:00.445805+00	\N	f	\N
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.sessions (uid, store_uid, revision, item_count, last_seq, copied_seq, change_xid, create_time, update_time, last_activity_time, session_id, actor_id, root_session_id, parent_session_id, forked_from_session_id, metadata, time_zone) FROM stdin;
2	1	1	0	0	0	0	2026-12-31 00:11:57.001401+00	2026-12-31 00:11:57.001401+00	2026-12-31 00:11:57.001401+00	child	ana	first	first	\N	{}	
3	1	1	4	4	4	778	2026-12-31 00:11:57.005198+00	2026-12-31 00:11:57.005198+00	2026-12-31 00:11:57.005198+00	f	ana	f	\N	first	{}	
4	1	2	1	1	0	780	2026-12-31 00:11:57.009591+00	2026-12-31 00:11:57.009591+00	2026-12-31 00:11:57.011516+00	gone	erased	gone	\N	\N	{}	
5	1	5	2	6	0	864	2026-12-31 00:12:00.316503+00	2026-12-31 00:12:00.316503+00	2026-12-31 00:12:00.978456+00	moves	bo	moves	\N	\N	{}	Europe/Prague
1	1	8	5	7	0	886	2026-12-31 00:11:56.955076+00	2026-12-31 00:11:56.955076+00	2026-12-31 00:12:06.744103+00	first	ana	first	\N	\N	{"app": "shop"}	
\.


--
-- Data for Name: stores; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.stores (uid, store_id, display_name, description, metadata, creator_uid, creator_name, create_time, update_time, searchable_time) FROM stdin;
1	chats		Chats	{"k": "v"}	1	admin	2026-12-31 00:11:56.865518+00	2026-12-31 00:11:56.865518+00	2026-12-31 00:11:56.869061+00
\.


--
-- Data for Name: trims; Type: TABLE DATA; Schema: sessions; Owner: -
--

COPY sessions.trims (store_uid, session_uid, after_seq, trim_time, compared_seq, positional_seq) FROM stdin;
1	5	4	2026-12-31 00:12:00.965441+00	6	0
1	1	6	2026-12-31 00:11:56.996536+00	7	0
\.


--
-- Name: deleted_principals_uid_seq; Type: SEQUENCE SET; Schema: access; Owner: -
--

SELECT pg_catalog.setval('access.deleted_principals_uid_seq', 1, false);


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

SELECT pg_catalog.setval('memory.actors_uid_seq', 12, true);


--
-- Name: changes_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.changes_uid_seq', 9, true);


--
-- Name: embedding_models_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.embedding_models_uid_seq', 1, true);


--
-- Name: embedding_queue_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.embedding_queue_uid_seq', 21, true);


--
-- Name: entries_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.entries_uid_seq', 6, true);


--
-- Name: facts_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.facts_uid_seq', 11, true);


--
-- Name: stores_uid_seq; Type: SEQUENCE SET; Schema: memory; Owner: -
--

SELECT pg_catalog.setval('memory.stores_uid_seq', 1, true);


--
-- Name: pgqueuer_id_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.pgqueuer_id_seq', 10, true);


--
-- Name: pgqueuer_log_id_seq; Type: SEQUENCE SET; Schema: pipelines; Owner: -
--

SELECT pg_catalog.setval('pipelines.pgqueuer_log_id_seq', 30, true);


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

SELECT pg_catalog.setval('pipelines.runs_id_seq', 4, true);


--
-- Name: removals_uid_seq; Type: SEQUENCE SET; Schema: sessions; Owner: -
--

SELECT pg_catalog.setval('sessions.removals_uid_seq', 3, true);


--
-- Name: sessions_uid_seq; Type: SEQUENCE SET; Schema: sessions; Owner: -
--

SELECT pg_catalog.setval('sessions.sessions_uid_seq', 5, true);


--
-- Name: stores_uid_seq; Type: SEQUENCE SET; Schema: sessions; Owner: -
--

SELECT pg_catalog.setval('sessions.stores_uid_seq', 1, true);


--
-- Name: actor_tokens actor_token_id_is_unique; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.actor_tokens
    ADD CONSTRAINT actor_token_id_is_unique UNIQUE (token_id);


--
-- Name: actor_tokens actor_tokens_pkey; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.actor_tokens
    ADD CONSTRAINT actor_tokens_pkey PRIMARY KEY (sha256);


--
-- Name: deleted_principals deleted_principals_pkey; Type: CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.deleted_principals
    ADD CONSTRAINT deleted_principals_pkey PRIMARY KEY (name, uid);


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
-- Name: actors actor_is_unique; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.actors
    ADD CONSTRAINT actor_is_unique UNIQUE (store_uid, actor_id);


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
    ADD CONSTRAINT embeddings_pkey PRIMARY KEY (actor_uid, owner, model_uid, digest);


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
-- Name: fact_events fact_events_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.fact_events
    ADD CONSTRAINT fact_events_pkey PRIMARY KEY (actor_uid, change_uid, number);


--
-- Name: facts facts_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.facts
    ADD CONSTRAINT facts_pkey PRIMARY KEY (store_uid, id);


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
-- Name: rejected_facts rejected_facts_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.rejected_facts
    ADD CONSTRAINT rejected_facts_pkey PRIMARY KEY (run, actor_uid, window_number);


--
-- Name: seen_messages seen_messages_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.seen_messages
    ADD CONSTRAINT seen_messages_pkey PRIMARY KEY (actor_uid, pipeline_uid, fingerprint);


--
-- Name: shared_paths shared_paths_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.shared_paths
    ADD CONSTRAINT shared_paths_pkey PRIMARY KEY (store_uid, path_md5);


--
-- Name: spent_sources spent_sources_pkey; Type: CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.spent_sources
    ADD CONSTRAINT spent_sources_pkey PRIMARY KEY (actor_uid, fingerprint, change_uid);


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
-- Name: embedders embedders_pkey; Type: CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.embedders
    ADD CONSTRAINT embedders_pkey PRIMARY KEY (key);


--
-- Name: messages messages_pkey; Type: CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (store_uid, session_uid, seq, part);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: messages replay_is_kept_once; Type: CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.messages
    ADD CONSTRAINT replay_is_kept_once UNIQUE (store_uid, session_uid, fingerprint);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (store_uid, session_uid);


--
-- Name: stores stores_pkey; Type: CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.stores
    ADD CONSTRAINT stores_pkey PRIMARY KEY (store_uid);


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
-- Name: removals removals_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.removals
    ADD CONSTRAINT removals_pkey PRIMARY KEY (store_uid, uid);


--
-- Name: removed_messages removed_messages_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.removed_messages
    ADD CONSTRAINT removed_messages_pkey PRIMARY KEY (session_uid, store_uid, seq);


--
-- Name: replays replays_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (session_uid, store_uid, seq);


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
-- Name: trims trims_pkey; Type: CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.trims
    ADD CONSTRAINT trims_pkey PRIMARY KEY (session_uid, store_uid);


--
-- Name: actor_tokens_by_expiry; Type: INDEX; Schema: access; Owner: -
--

CREATE INDEX actor_tokens_by_expiry ON access.actor_tokens USING btree (expire_time);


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
-- Name: current_lines; Type: INDEX; Schema: memory; Owner: -
--

CREATE UNIQUE INDEX current_lines ON memory.lines USING btree (actor_uid, entry_id, "position") WHERE (removed_by IS NULL);


--
-- Name: embedding_queue_by_due_time; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX embedding_queue_by_due_time ON memory.embedding_queue USING btree (model_uid, due_time);


--
-- Name: entries_by_age; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX entries_by_age ON memory.entries USING btree (actor_uid, create_time, entry_id);


--
-- Name: entries_by_path; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX entries_by_path ON memory.entries USING btree (store_uid, md5(path), actor_uid);


--
-- Name: entries_by_prefix; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX entries_by_prefix ON memory.entries USING btree (actor_uid, "left"(path, 200));


--
-- Name: entries_by_size; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX entries_by_size ON memory.entries USING btree (actor_uid, content_chars) WHERE (NOT pinned);


--
-- Name: entries_by_version; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX entries_by_version ON memory.entries USING btree (actor_uid, version);


--
-- Name: entry_path_is_unique; Type: INDEX; Schema: memory; Owner: -
--

CREATE UNIQUE INDEX entry_path_is_unique ON memory.entries USING btree (actor_uid, md5(path), session_id);


--
-- Name: facts_by_expiry; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX facts_by_expiry ON memory.facts USING btree (expire_time) WHERE ((state = 'CURRENT'::text) AND (expire_time IS NOT NULL));


--
-- Name: facts_by_stated_time; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX facts_by_stated_time ON memory.facts USING btree (actor_uid, stated_time, uid);


--
-- Name: facts_by_version; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX facts_by_version ON memory.facts USING btree (actor_uid, version);


--
-- Name: facts_to_judge; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX facts_to_judge ON memory.facts USING btree (write_time) WHERE ((state = 'CURRENT'::text) AND searched AND (standing IS NULL) AND (seems_standing IS NULL));


--
-- Name: forgotten_sources; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX forgotten_sources ON memory.spent_sources USING btree (actor_uid) WHERE forgotten;


--
-- Name: lines_between_facts; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX lines_between_facts ON memory.lines USING btree (actor_uid, entry_id) WHERE ((removed_by IS NULL) AND (fact_id IS NULL));


--
-- Name: lines_by_removal; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX lines_by_removal ON memory.lines USING btree (actor_uid, entry_id, removed_by, "position");


--
-- Name: paths_to_count_by_store; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX paths_to_count_by_store ON memory.paths_to_count USING btree (store_uid);


--
-- Name: progress_by_actor; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX progress_by_actor ON memory.progress USING btree (actor_uid);


--
-- Name: proposals_by_actor; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX proposals_by_actor ON memory.proposals USING btree (actor_uid);


--
-- Name: rejected_facts_by_actor; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX rejected_facts_by_actor ON memory.rejected_facts USING btree (actor_uid);


--
-- Name: shared_paths_by_count; Type: INDEX; Schema: memory; Owner: -
--

CREATE INDEX shared_paths_by_count ON memory.shared_paths USING btree (store_uid, actor_count);


--
-- Name: backlog_unread; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX backlog_unread ON pipelines.backlog USING btree (pipeline_uid, actor_id, session_uid) WHERE (last_seq > read_seq);


--
-- Name: one_joinable_run_an_actor; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX one_joinable_run_an_actor ON pipelines.runs USING btree (pipeline_uid, only_actor) WHERE ((state = 'RUNNING'::text) AND joinable AND (NOT planned));


--
-- Name: one_pipeline_a_pair; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX one_pipeline_a_pair ON pipelines.pipelines USING btree (session_store_uid, memory_store_uid) WHERE (NOT deleted);


--
-- Name: one_run_at_a_time; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE UNIQUE INDEX one_run_at_a_time ON pipelines.runs USING btree (pipeline_uid) WHERE ((state = 'RUNNING'::text) AND (only_actor = ''::text));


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
-- Name: runs_in_progress; Type: INDEX; Schema: pipelines; Owner: -
--

CREATE INDEX runs_in_progress ON pipelines.runs USING btree (pipeline_uid, only_actor) WHERE (state = 'RUNNING'::text);


--
-- Name: messages_by_embedder; Type: INDEX; Schema: recall; Owner: -
--

CREATE INDEX messages_by_embedder ON recall.messages USING btree (embedder, due_time);


--
-- Name: sessions_by_actor; Type: INDEX; Schema: recall; Owner: -
--

CREATE INDEX sessions_by_actor ON recall.sessions USING btree (store_uid, actor_id);


--
-- Name: sessions_by_due_time; Type: INDEX; Schema: recall; Owner: -
--

CREATE INDEX sessions_by_due_time ON recall.sessions USING btree (due_time) WHERE (due_time IS NOT NULL);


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
-- Name: removed_messages_by_digest; Type: INDEX; Schema: sessions; Owner: -
--

CREATE INDEX removed_messages_by_digest ON sessions.removed_messages USING btree (session_uid, digest);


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
-- Name: pgqueuer tg_pgqueuer_changed; Type: TRIGGER; Schema: pipelines; Owner: -
--

CREATE TRIGGER tg_pgqueuer_changed AFTER INSERT OR DELETE OR UPDATE OR TRUNCATE ON pipelines.pgqueuer FOR EACH STATEMENT EXECUTE FUNCTION pipelines.fn_pgqueuer_changed();


--
-- Name: sessions contents_go_with_their_session; Type: TRIGGER; Schema: sessions; Owner: -
--

CREATE TRIGGER contents_go_with_their_session AFTER DELETE ON sessions.sessions FOR EACH ROW EXECUTE FUNCTION sessions.delete_contents();


--
-- Name: sessions deletes_are_noted; Type: TRIGGER; Schema: sessions; Owner: -
--

CREATE TRIGGER deletes_are_noted AFTER DELETE ON sessions.sessions FOR EACH ROW EXECUTE FUNCTION sessions.note_removal();


--
-- Name: trims trims_are_noted; Type: TRIGGER; Schema: sessions; Owner: -
--

CREATE TRIGGER trims_are_noted AFTER INSERT OR UPDATE OF trim_time ON sessions.trims FOR EACH ROW EXECUTE FUNCTION sessions.note_trim();


--
-- Name: actor_tokens actor_tokens_principal_uid_fkey; Type: FK CONSTRAINT; Schema: access; Owner: -
--

ALTER TABLE ONLY access.actor_tokens
    ADD CONSTRAINT actor_tokens_principal_uid_fkey FOREIGN KEY (principal_uid) REFERENCES access.principals(uid) ON DELETE CASCADE;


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
-- Name: embeddings embeddings_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.embeddings
    ADD CONSTRAINT embeddings_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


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
-- Name: fact_events fact_events_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.fact_events
    ADD CONSTRAINT fact_events_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: facts facts_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.facts
    ADD CONSTRAINT facts_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: spent_sources forgotten_sources_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.spent_sources
    ADD CONSTRAINT forgotten_sources_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: lines lines_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.lines
    ADD CONSTRAINT lines_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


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
-- Name: rejected_facts rejected_facts_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.rejected_facts
    ADD CONSTRAINT rejected_facts_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: seen_messages seen_messages_actor_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.seen_messages
    ADD CONSTRAINT seen_messages_actor_uid_fkey FOREIGN KEY (actor_uid) REFERENCES memory.actors(uid) ON DELETE CASCADE;


--
-- Name: shared_paths shared_paths_store_uid_fkey; Type: FK CONSTRAINT; Schema: memory; Owner: -
--

ALTER TABLE ONLY memory.shared_paths
    ADD CONSTRAINT shared_paths_store_uid_fkey FOREIGN KEY (store_uid) REFERENCES memory.stores(uid) ON DELETE CASCADE;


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
-- Name: messages messages_store_uid_session_uid_fkey; Type: FK CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.messages
    ADD CONSTRAINT messages_store_uid_session_uid_fkey FOREIGN KEY (store_uid, session_uid) REFERENCES recall.sessions(store_uid, session_uid) ON DELETE CASCADE;


--
-- Name: sessions sessions_store_uid_fkey; Type: FK CONSTRAINT; Schema: recall; Owner: -
--

ALTER TABLE ONLY recall.sessions
    ADD CONSTRAINT sessions_store_uid_fkey FOREIGN KEY (store_uid) REFERENCES recall.stores(store_uid) ON DELETE CASCADE;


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
-- Name: trims trims_session_uid_fkey; Type: FK CONSTRAINT; Schema: sessions; Owner: -
--

ALTER TABLE ONLY sessions.trims
    ADD CONSTRAINT trims_session_uid_fkey FOREIGN KEY (session_uid) REFERENCES sessions.sessions(uid) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict xcRqqzoTTpHxr0Q3OcZRDdNp7YdTu7lmdWCa07dRcZkyseIePhadYMSNURZF3VL

