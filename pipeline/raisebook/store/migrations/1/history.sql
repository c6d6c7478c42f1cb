-- One source file's errors, shared by every version that has them.
CREATE TABLE history_files (
    digest VARCHAR NOT NULL,
    errors BLOB NOT NULL  -- zlib of MessagePack
);

-- Every version ever built. Pruning a dataset leaves its row.
CREATE TABLE history_versions (
    repo VARCHAR NOT NULL,
    sha VARCHAR NOT NULL,
    committed_at VARCHAR NOT NULL,
    commit_rank INTEGER NOT NULL,
    release VARCHAR,
    content VARCHAR NOT NULL,
    files VARCHAR NOT NULL,  -- Digests, separated by spaces.
    exported VARCHAR,
    PRIMARY KEY (repo, sha)
);

-- How a version differs from the one before it. These can be worked out again.
CREATE TABLE history_steps (
    repo VARCHAR NOT NULL,
    sha VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    step BLOB NOT NULL,  -- MessagePack
    PRIMARY KEY (repo, sha)
);
