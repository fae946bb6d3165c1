-- The sessions' database went back in time and gave out this session's numbers again, so its checkpoint means
-- nothing. It is read from its start; messages that were already distilled are known by their fingerprints.
ALTER TABLE pipelines.backlog ADD COLUMN rewound boolean NOT NULL DEFAULT false;

-- Workers now watch session stores without jobs. `next_watch_time` stays for 0.1.0's, during a rolling upgrade.
DELETE FROM pipelines.pgqueuer WHERE entrypoint = 'watch';
