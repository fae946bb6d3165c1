-- Everything here is a copy of what searchable session stores hold, and can be made again from them.

CREATE TABLE recall.stores (
    store_uid bigint PRIMARY KEY,
    name text NOT NULL,
    -- When the store became searchable. If that changes, removals may have gone unreported meanwhile.
    enable_time timestamptz NOT NULL,
    -- Where the next listing of changed sessions begins.
    feed_cursor text NOT NULL DEFAULT '',
    feed_page_token text NOT NULL DEFAULT '',
    -- Its sessions are being deleted, and then this row will be.
    dropped boolean NOT NULL DEFAULT false
);

CREATE TABLE recall.sessions (
    store_uid bigint NOT NULL REFERENCES recall.stores ON DELETE CASCADE,
    session_uid bigint NOT NULL,
    actor_id text COLLATE "C" NOT NULL,
    name text NOT NULL,
    -- The last item read. Items leave only from the end, so while it stands, so do all before it.
    read_seq bigint NOT NULL DEFAULT 0,
    read_create_time timestamptz,
    read_count bigint NOT NULL DEFAULT 0,
    -- How many items had been popped or cleared by then.
    removed_count bigint NOT NULL DEFAULT 0,
    -- The feed's stamp for the state that was read to its end, or else 0.
    stamp bigint NOT NULL DEFAULT 0,
    -- Set while the session may have changed since. The latest goes first, so a new turn overtakes a backlog.
    due_time timestamptz,
    unread_count bigint NOT NULL DEFAULT 0,
    claim_end_time timestamptz NOT NULL DEFAULT 'epoch',
    PRIMARY KEY (store_uid, session_uid)
) WITH (fillfactor = 80);

CREATE INDEX sessions_by_actor ON recall.sessions (store_uid, actor_id);
CREATE INDEX sessions_by_due_time ON recall.sessions (due_time) WHERE due_time IS NOT NULL;

-- No vector index: a search compares every vector of one actor, which is exact and ignores all other actors.
CREATE TABLE recall.messages (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    position bigint NOT NULL,
    create_time timestamptz NOT NULL,
    first_seen_time timestamptz NOT NULL,
    said_time timestamptz NOT NULL,
    -- The key of the embedder that made `vectors`, or 0.
    embedder bigint NOT NULL DEFAULT 0,
    -- The latest is embedded first.
    due_time timestamptz NOT NULL,
    claim_end_time timestamptz NOT NULL DEFAULT 'epoch',
    -- Which of its item's messages it is.
    part integer NOT NULL,
    from_user boolean NOT NULL,
    item_id text NOT NULL,
    fingerprint bytea NOT NULL,
    -- Verbatim, less secrets. The next two hold places in it, from 0.
    sentences text[] NOT NULL,
    passage_starts integer[] NOT NULL,
    pasted integer[] NOT NULL,
    -- A row of 16-bit floats for each passage.
    vectors bytea,
    PRIMARY KEY (store_uid, session_uid, seq, part),
    CONSTRAINT replay_is_kept_once UNIQUE (store_uid, session_uid, fingerprint),
    FOREIGN KEY (store_uid, session_uid) REFERENCES recall.sessions ON DELETE CASCADE
);

CREATE INDEX messages_by_embedder ON recall.messages (embedder, due_time);

-- Of the embedders in use, the one that started last replaces the vectors of all others.
CREATE TABLE recall.embedders (
    key bigint PRIMARY KEY,
    name text NOT NULL,
    start_time timestamptz NOT NULL DEFAULT now(),
    use_time timestamptz NOT NULL DEFAULT now()
);
