-- What each example program did on a release. Verdicts are derived from these rows at each build,
-- so they stay right when a record's lines or pattern change.
CREATE TABLE example_runs (
    repo VARCHAR NOT NULL,
    release VARCHAR NOT NULL,
    program VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    PRIMARY KEY (repo, release, program)
);
