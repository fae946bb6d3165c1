-- Not in access.tokens, where a replica of release 0.1.0 would take one for its maker's own.
CREATE TABLE access.actor_tokens (
    sha256 bytea PRIMARY KEY,
    token_id text NOT NULL CONSTRAINT actor_token_id_is_unique UNIQUE,
    principal_uid bigint NOT NULL REFERENCES access.principals ON DELETE CASCADE,
    -- It works only while the token with this hash does. NULL if it was made with a JWT.
    maker_sha256 bytea,
    create_time timestamptz NOT NULL DEFAULT now(),
    expire_time timestamptz NOT NULL,
    -- The number of an afterturn.v1.PermissionLevel.
    permission smallint NOT NULL,
    actor_id text NOT NULL,
    stores text[] NOT NULL,
    shared_actor_ids text[] NOT NULL
);

CREATE INDEX actor_tokens_by_expiry ON access.actor_tokens (expire_time);
