-- Each session with its items from a start on: a row for each item, or one without an item. `index` counts from 0.
-- A missing session has a row with no uid, and a missing store has none. All are read in one snapshot.
CREATE FUNCTION sessions.read_batch(
    stores bigint[], ids text[], start_uids bigint[], start_seqs bigint[],
    shares integer[], all_items integer, all_bytes integer
) RETURNS TABLE (
    seq bigint, data text, create_time timestamptz, event_time timestamptz, dedupe_key text,
    index integer, uid bigint, actor_id text, revision bigint, last_activity_time timestamptz, fits boolean
) LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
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
