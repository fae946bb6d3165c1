CREATE TABLE access.principals (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text COLLATE "C" NOT NULL CONSTRAINT principal_name_is_unique UNIQUE,
    -- The number of an afterturn.v1.PrincipalType.
    type smallint NOT NULL,
    admin boolean NOT NULL,
    create_time timestamptz NOT NULL DEFAULT now()
);

INSERT INTO access.principals (name, type, admin) VALUES ('admin', 1, true);

CREATE TABLE access.tokens (
    uid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    principal_uid bigint NOT NULL REFERENCES access.principals ON DELETE CASCADE,
    token_id text NOT NULL,
    sha256 bytea NOT NULL CONSTRAINT token_is_unique UNIQUE,
    create_time timestamptz NOT NULL DEFAULT now(),
    expire_time timestamptz,
    -- Set on a token that came from an exchange. It works only while a token with this hash exists.
    parent_sha256 bytea,
    CONSTRAINT token_id_is_unique UNIQUE (principal_uid, token_id)
);

-- By name, since a grant may come before its principal. By the store's uid, so a reused id inherits nothing.
CREATE TABLE access.grants (
    store_schema text NOT NULL,
    store_uid bigint NOT NULL,
    principal_name text COLLATE "C" NOT NULL,
    -- 0 matches a principal of either type.
    principal_type smallint NOT NULL,
    -- The number of an afterturn.v1.PermissionLevel.
    permission smallint NOT NULL,
    PRIMARY KEY (store_schema, store_uid, principal_name, principal_type)
);

CREATE INDEX grants_by_principal ON access.grants (principal_name);
