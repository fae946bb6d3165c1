-- Grants lie beside their stores, which may be in other databases than the principals. So a deletion is logged, and a
-- grant to that name is void if it was made before.
CREATE TABLE access.deleted_principals (
    uid bigint GENERATED ALWAYS AS IDENTITY,
    name text COLLATE "C" NOT NULL,
    type smallint NOT NULL,
    PRIMARY KEY (name, uid)
);

-- The uid of the last deletion of a principal that it would have matched, when it was made.
ALTER TABLE access.grants ADD after_deletion bigint NOT NULL DEFAULT 0;
