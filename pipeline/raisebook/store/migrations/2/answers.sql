-- Lets a version that cannot run an example leave out one that has never passed.
CREATE TABLE example_verdicts (
    repo VARCHAR NOT NULL,
    release VARCHAR NOT NULL,
    example VARCHAR NOT NULL, -- A hash of both programs.
    passed BOOLEAN NOT NULL,
    PRIMARY KEY (repo, release, example)
);

-- Requests that were written to a file, whose replies may come back at any time.
CREATE TABLE file_requests (
    repo VARCHAR NOT NULL,
    custom_id VARCHAR NOT NULL,
    model VARCHAR, -- Null if none was named: the reply then says whose it is.
    prompt_version VARCHAR NOT NULL,
    subjects VARCHAR NOT NULL, -- JSON, as in `replies`.
    PRIMARY KEY (repo, custom_id)
);

-- All that `pack import` has taken in, merged.
CREATE TABLE imported_packs (repo VARCHAR PRIMARY KEY, content BLOB NOT NULL); -- MessagePack
