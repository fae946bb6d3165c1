-- Since when the store is searchable. NULL while it is not.
ALTER TABLE sessions.stores ADD COLUMN searchable_time timestamptz;

-- Pops, clears and deletes that the search index has not yet been told of. They are noted for every store, since one
-- may become searchable while a delete is under way. Retention clears those that nobody will ask for.
CREATE TABLE sessions.removals (
    uid bigint GENERATED ALWAYS AS IDENTITY,
    store_uid bigint NOT NULL,
    session_uid bigint NOT NULL,
    whole_session boolean NOT NULL,
    PRIMARY KEY (store_uid, uid)
);

CREATE FUNCTION sessions.note_removal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- The index of a deleted store goes as a whole.
    INSERT INTO sessions.removals (store_uid, session_uid, whole_session)
    SELECT uid, OLD.uid, TG_OP = 'DELETE' FROM sessions.stores WHERE uid = OLD.store_uid;
    RETURN NULL;
END $$;

CREATE TRIGGER deletes_are_noted AFTER DELETE ON sessions.sessions
FOR EACH ROW EXECUTE FUNCTION sessions.note_removal();

-- Every pop and clear writes this table, and no append does.
CREATE FUNCTION sessions.note_trim() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sessions.removals (store_uid, session_uid, whole_session) VALUES (NEW.store_uid, NEW.session_uid, false);
    RETURN NULL;
END $$;

CREATE TRIGGER trims_are_noted AFTER INSERT OR UPDATE OF trim_time ON sessions.trims
FOR EACH ROW EXECUTE FUNCTION sessions.note_trim();
