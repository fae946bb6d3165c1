-- Facts become rows. This file adds their tables, the next fills them, and the one after drops what they replace.

-- Every write of release 0.1.0 names this constraint, so a replica of it that is still running fails without writing.
ALTER TABLE memory.actors RENAME CONSTRAINT actor_id_is_unique TO actor_is_unique;
ALTER TABLE memory.actors
    -- With the version, it tells one state of the actor from another even if the database has gone back in time.
    ADD write_time timestamptz NOT NULL DEFAULT now(),
    -- Pipelines have looked for look-alikes of the facts that were written up to this version.
    ADD maintained_version bigint NOT NULL DEFAULT -1;

ALTER TABLE memory.entries ADD content_bytes integer, ADD content_chars integer;
-- The actor's version when it was made. From here on `edits` holds the entries without their contents.
ALTER TABLE memory.changes ADD version bigint NOT NULL DEFAULT 0;
ALTER TABLE memory.changes RENAME content_bytes TO shown_bytes;
ALTER TABLE memory.progress RENAME tally TO caller_counts;

CREATE TABLE memory.facts (
    store_uid bigint NOT NULL,
    actor_uid bigint NOT NULL,
    -- Orders facts that were stated at the same time.
    uid bigint GENERATED ALWAYS AS IDENTITY,
    -- The actor's version when this row was last written.
    version bigint NOT NULL,
    change_uid bigint NOT NULL,
    position bigint NOT NULL,
    stated_time timestamptz NOT NULL,
    write_time timestamptz NOT NULL,
    edit_time timestamptz,
    expire_time timestamptz,
    end_time timestamptz,
    -- False past the lines of an entry that search reads.
    searched boolean NOT NULL,
    -- What a caller or a distiller said. Without that, `seems_standing` is judged from the text in the background.
    standing boolean,
    seems_standing boolean,
    id text COLLATE "C" NOT NULL,
    entry_id text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL,
    state text NOT NULL
        CONSTRAINT fact_state CHECK (state IN ('CURRENT', 'SUPERSEDED', 'EXPIRED', 'MERGED', 'RETRACTED', 'DELETED')),
    successor_id text COLLATE "C",
    etag text NOT NULL,
    heading text NOT NULL,
    text text NOT NULL,
    -- [{session, item_id, quote, event_time, fingerprint, role}]
    sources jsonb NOT NULL,
    CONSTRAINT past_facts_have_an_end CHECK (state NOT IN ('SUPERSEDED', 'EXPIRED') OR end_time IS NOT NULL)
);

-- An entry's content is its lines joined by newlines. A row is written once, and later marked as removed.
CREATE TABLE memory.lines (
    actor_uid bigint NOT NULL,
    position bigint NOT NULL,
    -- The uids of changes. 0 for a line that is older than all history.
    added_by bigint NOT NULL,
    removed_by bigint,
    entry_id text COLLATE "C" NOT NULL,
    -- NULL for what lies between two facts: headings, blanks, and text too far down to become facts.
    fact_id text COLLATE "C",
    heading text NOT NULL,
    raw text NOT NULL
);

CREATE TABLE memory.fact_events (
    actor_uid bigint NOT NULL,
    change_uid bigint NOT NULL,
    number integer NOT NULL,
    -- {fact_id, before, after, gained, lost}
    event jsonb NOT NULL
);

-- Sentences whose fact has ended, which are not distilled again. A row counts unless its change has been reverted.
ALTER TABLE memory.forgotten_sources RENAME TO spent_sources;
ALTER TABLE memory.spent_sources RENAME CONSTRAINT forgotten_sources_pkey TO spent_sources_pkey;
-- The fact was deleted or retracted, and not only superseded or expired, so the sentence is not shown either.
ALTER TABLE memory.spent_sources ADD forgotten boolean NOT NULL DEFAULT true;
CREATE INDEX forgotten_sources ON memory.spent_sources (actor_uid) WHERE forgotten;

-- What the guards refused in one window of a run, each a serialized RejectedFact.
CREATE TABLE memory.rejected_facts (
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    run text NOT NULL,
    window_number integer NOT NULL,
    pipeline_uid bigint NOT NULL,
    facts bytea[] NOT NULL,
    PRIMARY KEY (run, actor_uid, window_number)
);
CREATE INDEX rejected_facts_by_actor ON memory.rejected_facts (actor_uid);

-- The paths that several actors have, by hash, so that an erased actor's path is nowhere.
CREATE TABLE memory.shared_paths (
    store_uid bigint NOT NULL REFERENCES memory.stores ON DELETE CASCADE,
    path_md5 text NOT NULL,
    actor_count integer NOT NULL,
    PRIMARY KEY (store_uid, path_md5)
);
CREATE INDEX shared_paths_by_count ON memory.shared_paths (store_uid, actor_count);

-- Paths whose actors must be counted again. Having no unique or foreign key, it never makes a writer wait.
CREATE TABLE memory.paths_to_count (
    store_uid bigint NOT NULL,
    path_md5 text NOT NULL
);
CREATE INDEX paths_to_count_by_store ON memory.paths_to_count (store_uid);

-- A vector now belongs to a fact, as `facts/ID`, or to an entry's description and headings, as `entries/ID`.
DROP TRIGGER queue_embedding ON memory.entries;
DROP FUNCTION memory.queue_embedding;
TRUNCATE memory.embedding_queue;
ALTER TABLE memory.embedding_queue DROP entry_uid, ADD actor_uid bigint NOT NULL, ADD owner text COLLATE "C" NOT NULL;
UPDATE memory.embedding_models SET backfilled = false;

CREATE TEMPORARY TABLE passage_owners (entry_uid bigint, digest bytea, owner text) ON COMMIT DROP;
CREATE TEMPORARY TABLE slim_changes (uid bigint, edits jsonb, shown_bytes bigint) ON COMMIT DROP;
