-- The ids again, with NULL for each session that is not of the actor given for it. A NULL actor stands for any.
-- It locks those that it checks, so none can be deleted and made anew for another actor before the append.
CREATE FUNCTION sessions.lock_own(stores bigint[], ids text[], actors text[], wait boolean) RETURNS text[]
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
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
