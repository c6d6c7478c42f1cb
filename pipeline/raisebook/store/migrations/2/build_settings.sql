-- The user's own notes, which every later build of the repository applies.
CREATE TABLE note_folders (repo VARCHAR PRIMARY KEY, folders VARCHAR[] NOT NULL);

-- The options that chose each dataset's files, as they were given: what was left to the profile is null
-- or empty. `source` has no credentials. A dataset that was built in format 1 has no row.
CREATE TABLE origins (
    repo VARCHAR,
    sha VARCHAR,
    source VARCHAR,
    include VARCHAR[] NOT NULL,
    exclude VARCHAR[] NOT NULL,
    distribution VARCHAR,
    PRIMARY KEY (repo, sha)
);
