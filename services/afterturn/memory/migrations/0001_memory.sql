CREATE TABLE memory.stores (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_id text COLLATE "C" NOT NULL CONSTRAINT store_id_is_unique UNIQUE,
    display_name text NOT NULL DEFAULT '',
    description text NOT NULL,
    metadata jsonb NOT NULL,
    creator_uid bigint NOT NULL,
    creator_name text NOT NULL,
    create_time timestamptz NOT NULL DEFAULT now(),
    update_time timestamptz NOT NULL DEFAULT now()
);

-- Every write to an actor's memory first locks this row. Erasure keeps it, so its version never repeats.
CREATE TABLE memory.actors (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_uid bigint NOT NULL REFERENCES memory.stores ON DELETE CASCADE,
    actor_id text COLLATE "C" NOT NULL,
    version bigint NOT NULL DEFAULT 1,
    erase_time timestamptz,
    CONSTRAINT actor_id_is_unique UNIQUE (store_uid, actor_id)
);

CREATE TABLE memory.entries (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_uid bigint NOT NULL,
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    -- The actor's version when this row was last written.
    version bigint NOT NULL,
    entry_id text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL,
    -- Empty for an entry that belongs to no one session.
    session_id text COLLATE "C" NOT NULL,
    content text NOT NULL,
    description text NOT NULL,
    pinned boolean NOT NULL,
    source_type smallint NOT NULL,
    etag text NOT NULL,
    -- {fact text: [{session, item_id, quote, event_time, fingerprint}]}
    sources jsonb NOT NULL,
    create_time timestamptz NOT NULL,
    update_time timestamptz NOT NULL,
    CONSTRAINT entry_id_is_unique UNIQUE (store_uid, entry_id)
);
-- Hashed, because the longest path does not fit in an index row.
CREATE UNIQUE INDEX entry_path_is_unique ON memory.entries (actor_uid, md5(path), session_id);
CREATE INDEX entries_by_age ON memory.entries (actor_uid, create_time, entry_id);

CREATE TABLE memory.changes (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_uid bigint NOT NULL,
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    source_type smallint NOT NULL,
    run text NOT NULL,
    -- The change that this one undid. No foreign key: retention may have removed it.
    reverts bigint,
    reverted boolean NOT NULL DEFAULT false,
    entries_added integer NOT NULL,
    entries_updated integer NOT NULL,
    entries_deleted integer NOT NULL,
    entry_ids text[] NOT NULL,
    paths text[] NOT NULL,
    -- [{before, after}], each side a whole entry with its sources, or null.
    edits jsonb NOT NULL,
    -- The size of the contents in edits, so that a read can stop before it fetches too much.
    content_bytes bigint NOT NULL,
    create_time timestamptz NOT NULL
);
CREATE INDEX changes_by_store ON memory.changes (store_uid, uid);
CREATE INDEX changes_by_actor ON memory.changes (actor_uid, uid);
CREATE INDEX changes_by_entry ON memory.changes USING gin (entry_ids);
CREATE INDEX changes_by_age ON memory.changes (create_time);

-- Sources whose fact someone removed. A row counts unless its change has been reverted.
CREATE TABLE memory.forgotten_sources (
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    fingerprint bytea NOT NULL,
    change_uid bigint NOT NULL,
    PRIMARY KEY (actor_uid, fingerprint, change_uid)
);

-- The user's messages that each pipeline (0: an extraction) has read, and its last run to do so.
CREATE TABLE memory.seen_messages (
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    pipeline_uid bigint NOT NULL,
    fingerprint bytea NOT NULL,
    run text NOT NULL,
    PRIMARY KEY (actor_uid, pipeline_uid, fingerprint)
);

-- The user's messages from before an erasure.
CREATE TABLE memory.erased_messages (
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    fingerprint bytea NOT NULL,
    PRIMARY KEY (actor_uid, fingerprint)
);

CREATE TABLE memory.checkpoints (
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    pipeline_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    -- The furthest that any run has read.
    seq bigint NOT NULL,
    -- The last run to read, and how far it got: less than seq while it reads from the start again.
    run text NOT NULL,
    run_seq bigint NOT NULL,
    PRIMARY KEY (actor_uid, pipeline_uid, session_uid)
);

-- What a run has committed for an actor. It is how a repeated commit is recognised.
CREATE TABLE memory.progress (
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    run text NOT NULL,
    pipeline_uid bigint NOT NULL,
    windows integer NOT NULL,
    entries_added integer NOT NULL,
    entries_updated integer NOT NULL,
    entries_deleted integer NOT NULL,
    tally bytea NOT NULL,
    PRIMARY KEY (run, actor_uid)
);
CREATE INDEX progress_by_actor ON memory.progress (actor_uid);

CREATE TABLE memory.proposals (
    actor_uid bigint NOT NULL REFERENCES memory.actors ON DELETE CASCADE,
    run text NOT NULL,
    pipeline_uid bigint NOT NULL,
    -- The CommitWindowRequest to apply.
    request bytea NOT NULL,
    -- The changes that it would make.
    preview jsonb NOT NULL,
    PRIMARY KEY (run, actor_uid)
);
CREATE INDEX proposals_by_actor ON memory.proposals (actor_uid);

CREATE TABLE memory.closed_runs (
    run text PRIMARY KEY,
    pipeline_uid bigint NOT NULL
);
