CREATE EXTENSION IF NOT EXISTS vector;

-- The embedding models that replicas use: one, or two during a rolling update.
CREATE TABLE memory.embedding_models (
    uid integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL CONSTRAINT embedding_model_name_is_unique UNIQUE,
    -- Whether the entries that are older than this row have been queued.
    backfilled boolean NOT NULL DEFAULT false,
    use_time timestamptz NOT NULL DEFAULT now()
);

-- No vector index: a search compares every vector of one actor, which is exact and ignores all other actors.
CREATE TABLE memory.embeddings (
    entry_uid bigint NOT NULL REFERENCES memory.entries ON DELETE CASCADE,
    model_uid integer NOT NULL REFERENCES memory.embedding_models ON DELETE CASCADE,
    -- Of the passage's text, so that an edit costs only the lines that changed.
    digest bytea NOT NULL,
    embedding halfvec NOT NULL,
    PRIMARY KEY (entry_uid, model_uid, digest)
);

-- Entries whose embeddings may be out of date. Having no unique or foreign key, it never makes a writer wait.
CREATE TABLE memory.embedding_queue (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    model_uid integer NOT NULL,
    entry_uid bigint NOT NULL,
    -- The latest that is due goes first, so a new write overtakes a backlog. A claim moves it into the future.
    due_time timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX embedding_queue_by_due_time ON memory.embedding_queue (model_uid, due_time);

CREATE FUNCTION memory.queue_embedding() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO memory.embedding_queue (model_uid, entry_uid) SELECT uid, NEW.uid FROM memory.embedding_models;
    RETURN NULL;
END $$;

CREATE TRIGGER queue_embedding AFTER INSERT OR UPDATE ON memory.entries
    FOR EACH ROW EXECUTE FUNCTION memory.queue_embedding();
