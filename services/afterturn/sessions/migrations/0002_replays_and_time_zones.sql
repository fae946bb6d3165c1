ALTER TABLE sessions.sessions ADD COLUMN time_zone text NOT NULL DEFAULT '';

-- The latest pop or clear of each session that has had one.
CREATE TABLE sessions.trims (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL REFERENCES sessions.sessions ON DELETE CASCADE,
    -- The session's last_seq at the time. Only later items can repeat what was removed.
    after_seq bigint NOT NULL,
    trim_time timestamptz NOT NULL,
    -- How far the later items have been compared with the removed ones.
    compared_seq bigint NOT NULL,
    -- Release 0.1.0 made fingerprints from positions, which a trim frees for other items. Items up to here keep
    -- theirs. Later ones count from their seq, which is the same thing until the first trim.
    positional_seq bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (session_uid, store_uid)
);

-- A digest of each popped or cleared message, and where it first stood. No words are kept.
CREATE TABLE sessions.removed_messages (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    digest bigint NOT NULL,
    -- `after_seq` of the trim that removed it.
    trim_seq bigint NOT NULL,
    first_position bigint NOT NULL,
    first_seen_time timestamptz NOT NULL,
    event_time timestamptz,
    copied boolean NOT NULL,
    -- The framework's id for it. NULL if 0.1.0 cleared it: `digest` is then that release's `replay_hash`.
    message_id text,
    PRIMARY KEY (session_uid, store_uid, seq)
);

CREATE INDEX removed_messages_by_digest ON sessions.removed_messages (session_uid, digest);

-- The items that repeat or summarise removed messages, with what is known of the original.
CREATE TABLE sessions.replays (
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    seq bigint NOT NULL,
    -- Its row in removed_messages. NULL for a summary.
    removed_seq bigint,
    first_position bigint NOT NULL,
    first_seen_time timestamptz NOT NULL,
    event_time timestamptz,
    copied boolean NOT NULL,
    message_id text,
    PRIMARY KEY (session_uid, store_uid, seq)
);

CREATE OR REPLACE FUNCTION sessions.delete_contents() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM sessions.items WHERE session_uid = OLD.uid;
    DELETE FROM sessions.append_receipts WHERE session_uid = OLD.uid;
    DELETE FROM sessions.removed_messages WHERE session_uid = OLD.uid;
    DELETE FROM sessions.replays WHERE session_uid = OLD.uid;
    RETURN NULL;
END $$;

-- What 0.1.0 trimmed. It kept neither the time of a clear nor the seqs, so these rows get negative ones.
-- cleared_items and clear_items stay for replicas of that release, which may run during the upgrade.
INSERT INTO sessions.trims
SELECT store_uid, uid, 0, last_activity_time, 0, last_seq FROM sessions.sessions WHERE last_seq > item_count;

INSERT INTO sessions.removed_messages
SELECT s.store_uid, s.uid, -row_number() OVER (PARTITION BY s.uid ORDER BY c.create_time DESC, c.position DESC),
       c.hash, 0, c.position, c.create_time, NULL, s.copied_seq > 0 AND c.create_time < s.create_time, NULL
FROM sessions.cleared_items c JOIN sessions.sessions s ON s.uid = c.session_uid;
