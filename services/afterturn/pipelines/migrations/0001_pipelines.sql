-- Ids, counts and settings only: what users said stays in the sessions and memory schemas.

CREATE TABLE pipelines.pipelines (
    uid               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id                text NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    creator_uid       bigint NOT NULL,
    creator_name      text NOT NULL,
    session_store     text NOT NULL,
    session_store_uid bigint NOT NULL,
    memory_store      text NOT NULL,
    memory_store_uid  bigint NOT NULL,
    display_name      text NOT NULL,
    policy            jsonb NOT NULL,
    version           bigint NOT NULL DEFAULT 1,
    next_run_time     timestamptz,
    -- Where the session feed was last read, and the filter that it was read with.
    feed_cursor       text NOT NULL DEFAULT '',
    feed_filter       text NOT NULL DEFAULT '',
    next_watch_time   timestamptz NOT NULL DEFAULT now(),
    -- A deleted pipeline stays, unseen, until its last run has ended.
    deleted           boolean NOT NULL DEFAULT false,
    create_time       timestamptz NOT NULL DEFAULT now(),
    update_time       timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX one_pipeline_a_pair ON pipelines.pipelines (session_store_uid, memory_store_uid) WHERE NOT deleted;
CREATE INDEX pipelines_by_creator ON pipelines.pipelines (creator_uid, uid);

-- What each pipeline has yet to read. `read_seq` trails the checkpoint in the memory service, which decides.
CREATE TABLE pipelines.backlog (
    pipeline_uid       bigint NOT NULL REFERENCES pipelines.pipelines ON DELETE CASCADE,
    actor_id           text COLLATE "C" NOT NULL,
    session_uid        bigint NOT NULL,
    last_seq           bigint NOT NULL,
    copied_seq         bigint NOT NULL,
    read_seq           bigint NOT NULL DEFAULT 0,
    last_activity_time timestamptz NOT NULL,
    unread_since       timestamptz NOT NULL,
    PRIMARY KEY (pipeline_uid, actor_id, session_uid)
);
CREATE INDEX backlog_unread ON pipelines.backlog (pipeline_uid, actor_id, session_uid) WHERE last_seq > read_seq;

-- Actors that ALWAYS_ON leaves alone for a while, because their last runs failed.
CREATE TABLE pipelines.backoffs (
    pipeline_uid bigint NOT NULL REFERENCES pipelines.pipelines ON DELETE CASCADE,
    actor_id     text COLLATE "C" NOT NULL,
    delay        interval NOT NULL,
    retry_time   timestamptz NOT NULL,
    PRIMARY KEY (pipeline_uid, actor_id)
);

CREATE TABLE pipelines.runs (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pipeline_uid     bigint NOT NULL REFERENCES pipelines.pipelines ON DELETE CASCADE,
    -- The policy when the run began, with its model resolved.
    policy           jsonb NOT NULL,
    trigger          text NOT NULL,
    actor_ids        text[] NOT NULL,
    from_start       boolean NOT NULL,
    dry_run          boolean NOT NULL,
    -- Lets jobs continue the trace of the call that started them.
    trace            jsonb NOT NULL,
    state            text NOT NULL DEFAULT 'RUNNING'
        CONSTRAINT run_state CHECK (state IN ('RUNNING', 'SUCCEEDED', 'FAILED', 'CANCELLED')),
    phase            text NOT NULL DEFAULT 'DISTIL' CONSTRAINT run_phase CHECK (phase IN ('DISTIL', 'APPLY', 'REVERT')),
    -- Grows each time the run goes back to RUNNING, so that a job left over from before changes nothing.
    round            integer NOT NULL DEFAULT 1,
    planned          boolean NOT NULL DEFAULT false,
    error            text NOT NULL DEFAULT '',
    notices          text[] NOT NULL DEFAULT '{}',
    actors_total     integer NOT NULL DEFAULT 0,
    actors_succeeded integer NOT NULL DEFAULT 0,
    actors_failed    integer NOT NULL DEFAULT 0,
    actors_skipped   integer NOT NULL DEFAULT 0,
    sessions_read    integer NOT NULL DEFAULT 0,
    items_read       integer NOT NULL DEFAULT 0,
    items_unreadable integer NOT NULL DEFAULT 0,
    entries_added    integer NOT NULL DEFAULT 0,
    entries_updated  integer NOT NULL DEFAULT 0,
    entries_deleted  integer NOT NULL DEFAULT 0,
    facts_rejected   integer NOT NULL DEFAULT 0,
    model_calls      integer NOT NULL DEFAULT 0,
    input_tokens     bigint NOT NULL DEFAULT 0,
    output_tokens    bigint NOT NULL DEFAULT 0,
    create_time      timestamptz NOT NULL DEFAULT now(),
    end_time         timestamptz,
    CONSTRAINT ended_runs_have_an_end CHECK ((state = 'RUNNING') = (end_time IS NULL))
);
CREATE UNIQUE INDEX one_run_at_a_time ON pipelines.runs (pipeline_uid) WHERE state = 'RUNNING';
CREATE INDEX runs_by_pipeline ON pipelines.runs (pipeline_uid, id);

CREATE TABLE pipelines.run_actors (
    run_id           bigint NOT NULL REFERENCES pipelines.runs ON DELETE CASCADE,
    actor_id         text COLLATE "C" NOT NULL,
    state            text NOT NULL DEFAULT 'PENDING'
        CONSTRAINT actor_state CHECK (state IN ('PENDING', 'SUCCEEDED', 'FAILED', 'SKIPPED', 'DEFERRED', 'CONFLICT')),
    error            text NOT NULL DEFAULT '',
    -- The last round of the run that this actor had a part in.
    round            integer NOT NULL DEFAULT 1,
    more_remain      boolean NOT NULL DEFAULT true,
    sessions_read    integer NOT NULL DEFAULT 0,
    items_read       integer NOT NULL DEFAULT 0,
    items_unreadable integer NOT NULL DEFAULT 0,
    entries_added    integer NOT NULL DEFAULT 0,
    entries_updated  integer NOT NULL DEFAULT 0,
    entries_deleted  integer NOT NULL DEFAULT 0,
    facts_rejected   integer NOT NULL DEFAULT 0,
    model_calls      integer NOT NULL DEFAULT 0,
    input_tokens     bigint NOT NULL DEFAULT 0,
    output_tokens    bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, actor_id)
);
CREATE INDEX run_actors_pending ON pipelines.run_actors (run_id, actor_id) WHERE state = 'PENDING';

-- How many model calls each worker may make at once: {worker: {calls, until}}. One row, so that its lock keeps the sum.
CREATE TABLE pipelines.allowance (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    leases   jsonb NOT NULL DEFAULT '{}'
);
INSERT INTO pipelines.allowance DEFAULT VALUES;
