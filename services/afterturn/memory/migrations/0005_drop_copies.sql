-- Drops the copies that facts and lines replace, and indexes the tables now that they are full.

UPDATE memory.entries SET content_bytes = octet_length(content), content_chars = length(content), content = '', sources = '{}';
ALTER TABLE memory.entries
    DROP content, DROP sources, ALTER content_bytes SET NOT NULL, ALTER content_chars SET NOT NULL;
CREATE INDEX entries_by_version ON memory.entries (actor_uid, version);
CREATE INDEX entries_by_size ON memory.entries (actor_uid, content_chars) WHERE NOT pinned;
CREATE INDEX entries_by_prefix ON memory.entries (actor_uid, left(path, 200));
CREATE INDEX entries_by_path ON memory.entries (store_uid, md5(path), actor_uid);

UPDATE memory.changes c SET edits = slim.edits, shown_bytes = slim.shown_bytes, version = a.version
FROM slim_changes slim, memory.actors a WHERE slim.uid = c.uid AND a.uid = c.actor_uid;

ALTER TABLE memory.facts ADD PRIMARY KEY (store_uid, id), ADD FOREIGN KEY (actor_uid) REFERENCES memory.actors ON DELETE CASCADE;
CREATE INDEX facts_by_stated_time ON memory.facts (actor_uid, stated_time, uid);
CREATE INDEX facts_by_version ON memory.facts (actor_uid, version);
CREATE INDEX facts_to_judge ON memory.facts (write_time)
WHERE state = 'CURRENT' AND searched AND standing IS NULL AND seems_standing IS NULL;
CREATE INDEX facts_by_expiry ON memory.facts (expire_time) WHERE state = 'CURRENT' AND expire_time IS NOT NULL;

ALTER TABLE memory.lines ADD FOREIGN KEY (actor_uid) REFERENCES memory.actors ON DELETE CASCADE;
CREATE UNIQUE INDEX current_lines ON memory.lines (actor_uid, entry_id, position) WHERE removed_by IS NULL;
CREATE INDEX lines_between_facts ON memory.lines (actor_uid, entry_id) WHERE removed_by IS NULL AND fact_id IS NULL;
-- The planner may take this one for `current_lines`. Without the position, it would then read an entry for each line.
CREATE INDEX lines_by_removal ON memory.lines (actor_uid, entry_id, removed_by, position);

ALTER TABLE memory.fact_events
    ADD PRIMARY KEY (actor_uid, change_uid, number), ADD FOREIGN KEY (actor_uid) REFERENCES memory.actors ON DELETE CASCADE;

CREATE TABLE memory.owned_embeddings AS
SELECT actor_uid, owner COLLATE "C" AS owner, model_uid, digest, embedding
FROM memory.embeddings JOIN passage_owners USING (entry_uid, digest) JOIN memory.entries ON entries.uid = entry_uid;
DROP TABLE memory.embeddings;
ALTER TABLE memory.owned_embeddings RENAME TO embeddings;
ALTER TABLE memory.embeddings
    ADD PRIMARY KEY (actor_uid, owner, model_uid, digest),
    ALTER embedding SET NOT NULL,
    ADD FOREIGN KEY (actor_uid) REFERENCES memory.actors ON DELETE CASCADE,
    ADD FOREIGN KEY (model_uid) REFERENCES memory.embedding_models ON DELETE CASCADE;

INSERT INTO memory.paths_to_count
SELECT store_uid, md5(path) FROM memory.entries GROUP BY store_uid, path HAVING count(*) > 1;

ANALYZE memory.entries, memory.changes, memory.facts, memory.lines, memory.fact_events, memory.embeddings;
