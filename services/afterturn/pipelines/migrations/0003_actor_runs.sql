ALTER TABLE pipelines.runs
    -- Set if DistilActor started the run. Such runs go on beside the pipeline's others.
    ADD COLUMN only_actor               text NOT NULL DEFAULT '',
    -- Such a run has not looked for new items yet, so it can still serve a later call for the same actor.
    ADD COLUMN joinable                 boolean NOT NULL DEFAULT false,
    -- How the run first ended, once an apply or revert has taken over `state` and `error`.
    ADD COLUMN first_state              text,
    ADD COLUMN first_error              text NOT NULL DEFAULT '',
    -- Why the model is being asked again, while it is.
    ADD COLUMN model_trouble            text NOT NULL DEFAULT '',
    ADD COLUMN actors_deferred          integer NOT NULL DEFAULT 0,
    ADD COLUMN items_refused            integer NOT NULL DEFAULT 0,
    ADD COLUMN items_in_other_languages integer NOT NULL DEFAULT 0;

UPDATE pipelines.runs
SET actors_deferred = (SELECT count(*) FROM pipelines.run_actors WHERE run_id = id AND state = 'DEFERRED')
WHERE round > 1;

DROP INDEX pipelines.one_run_at_a_time;
CREATE UNIQUE INDEX one_run_at_a_time ON pipelines.runs (pipeline_uid) WHERE state = 'RUNNING' AND only_actor = '';
CREATE UNIQUE INDEX one_joinable_run_an_actor ON pipelines.runs (pipeline_uid, only_actor)
    WHERE state = 'RUNNING' AND joinable AND NOT planned;
CREATE INDEX runs_in_progress ON pipelines.runs (pipeline_uid, only_actor) WHERE state = 'RUNNING';

ALTER TABLE pipelines.run_actors
    ADD COLUMN items_refused            integer NOT NULL DEFAULT 0,
    ADD COLUMN items_in_other_languages integer NOT NULL DEFAULT 0,
    -- RefusedItem messages: ids and reasons, never the items' text.
    ADD COLUMN refused_items            jsonb NOT NULL DEFAULT '[]';
